import * as z from 'zod';
import type { HookCall, HookLine } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import type { Asker } from '../../core/hold-policy.ts';
import type { Saved } from '../../core/ports.ts';
import { terminalNotice } from '../../core/requests.ts';
import type { Outcome } from '../../protocol/requests.ts';
import type { Session } from '../../protocol/sessions.ts';
import { CallLedger, callKey } from './call-ledger.ts';
import { isHeadless, type Payload } from './payload.ts';
import { readPrompt } from './prompts.ts';
import { type Entry, timeOf } from './transcript-line.ts';
import { TwinLines } from './twin-lines.ts';

interface Held {
  asker: Asker;
  agentId?: string;
  at: number;
  /** By now its dialog is certainly on screen, so a later "no dialog" in the registry is about it. */
  shownBy: number;
}

/** What the prompts need from their session. */
export interface Owner {
  session(): Session;
  refresh(): void;
  isAlive(): boolean;
  isInForeground(agentId: string): boolean;
}

/** A dialog with no card after this long is one that fired no hook. */
const UNHOOKED_AFTER_MS = 1500;
const KEPT_ANNOUNCEMENTS = 20;
const Announcement = z.object({ id: z.string(), at: z.number(), message: z.string() });

/** The prompts of one session: those whose hooks are held, and the notice for one that only the desk can answer. */
export class OpenPrompts {
  readonly #core: Core;
  readonly #owner: Owner;
  readonly #held = new Map<string, Held>();
  readonly #announced: Saved<z.infer<typeof Announcement>[]>;
  #notices = 0;
  readonly #twins = new TwinLines();
  readonly #ledger = new CallLedger();
  /** The keys of calls that have yet to give a result, which names only the call's id. */
  readonly #running = new Map<string, string>();
  #dialog?: { since: number; message?: string; timer?: NodeJS.Timeout; noticeId?: string };
  /** The person already knows of the dialog on screen, and chose to leave it there. */
  #leftToDesk = false;
  #lastGoneAt = 0;

  constructor(core: Core, owner: Owner) {
    this.#core = core;
    this.#owner = owner;
    this.#announced = core.savedList('dialogs', Announcement);
  }

  get holding(): boolean {
    return this.#held.size > 0;
  }

  ask({ id, at, env, payload: raw }: HookCall, payload: Payload, line: HookLine): boolean {
    const headless = isHeadless(env.CLAUDE_CODE_ENTRYPOINT);
    if (headless && env.FARHAND_HEADLESS !== 'ask') return false;
    const { agent_id: agentId, tool_name: tool } = payload;
    const asker = headless
      ? 'headless'
      : !tool || (agentId && !this.#owner.isInForeground(agentId))
        ? 'hidden'
        : 'shown';
    const session = this.#owner.session();
    const { ask, output } = readPrompt(raw, session.cwd);
    if (ask.kind === 'terminal') return false;

    const key = tool ? callKey(agentId, tool, payload.tool_input, payload.cwd) : id;
    const stillAsking = !tool || this.#ledger.asked({ id, at, key });
    const draft = { id, session, ask, createdAt: at, subagent: agentId && (payload.agent_type || 'Sub-agent') };
    if (
      !this.#core.requests.open(draft, {
        asker,
        line: this.#twins.join(key, id, line),
        output,
        refresh: () => this.#owner.refresh(),
      })
    ) {
      this.#ledger.closed(id);
      this.#twins.leave(id);
      return false;
    }
    this.#held.set(id, { asker, agentId, at, shownBy: Math.min(Date.now(), at + 500) });
    this.#leftToDesk = false;
    this.#withdrawNotice();
    if (!stillAsking) this.#core.requests.end(id, 'desk');
    // A sub-agent that was sent to the background at the desk shows no dialog after all.
    const unseen = (): void => void (this.#dialog || this.#core.requests.end(id, 'handed-back'));
    if (agentId && asker === 'shown') setTimeout(unseen, UNHOOKED_AFTER_MS * 2).unref();
    line.onClose(() => {
      if (!this.#held.has(id)) return;
      // Claude Code ends the hook of a prompt that is refused at the desk.
      this.#core.requests.lost(id, asker === 'shown' && this.#owner.isAlive() ? 'desk' : 'withdrawn');
    });
    return true;
  }

  ended({ requestId, result, at }: Outcome): void {
    const held = this.#held.get(requestId);
    if (!held) return;
    this.#held.delete(requestId);
    this.#ledger.closed(requestId);
    this.#twins.leave(requestId);
    const stays = result === 'handed-back' || result === 'expired';
    this.#leftToDesk ||= stays && held.asker === 'shown';
    if (!stays) this.#lastGoneAt = at;
    if (result === 'desk') this.#core.requests.deskUsed(at);
    this.#awaitCard();
  }

  read(entry: Entry, agentId: string | undefined): void {
    const key = (tool: string, input: unknown): string =>
      callKey(agentId, tool, input, entry.cwd ?? this.#owner.session().cwd);
    const at = timeOf(entry);
    if (entry.type === 'call-started' && entry.toolUseId) {
      this.settle(entry.toolUseId, this.#running.get(entry.toolUseId) ?? key(entry.name ?? '', entry.input), at);
    }
    if (entry.type === 'declined-call' && entry.call)
      this.settle(entry.call.id, key(entry.call.name, entry.call.input), at);
    for (const { type, id, name, input, tool_use_id: answered = '' } of entry.message?.content ?? []) {
      if (type === 'tool_use' && id && name) this.#running.set(id, key(name, input));
      const known = this.#running.get(answered);
      if (known && this.#running.delete(answered)) this.settle(answered, known, at);
    }
  }

  /** A tool call has got past its prompt, if it had one. */
  settle(callId: string, key: string, at: number): void {
    const id = this.#ledger.settled(callId, key, at);
    if (!id) return;
    this.#twins.mayBeAnother(id);
    this.#core.requests.end(id, 'desk');
  }

  /** The main thread, or the given sub-agent, has finished its turn, so its earlier prompts are over. */
  turnEnded(at: number, agentId?: string): void {
    for (const [id, held] of this.#held) {
      if (held.agentId === agentId && held.at < at)
        this.#core.requests.end(id, held.asker === 'shown' ? 'desk' : 'withdrawn');
    }
    if (!agentId) this.#ledger.forgetClosed(at);
  }

  /** A hook has announced a dialog. That happens only once, so it is kept for a daemon that starts later. */
  announce(at: number, message: string): void {
    this.dialogShown(at, message);
    if ([...this.#held.values()].some(({ asker }) => asker === 'shown')) return;
    this.#announced.write([
      ...this.#announced.read().slice(-KEPT_ANNOUNCEMENTS),
      { id: this.#owner.session().id, at, message },
    ]);
  }

  announcedSince(at: number): { at: number; message: string } | undefined {
    const { id } = this.#owner.session();
    return this.#announced.read().findLast((other) => other.id === id && other.at > at - 200);
  }

  /** The terminal has shown a dialog since `at`. */
  dialogShown(at: number, message?: string): void {
    if (message && at < this.#lastGoneAt) return;
    if (!this.#dialog) this.#notices = 0;
    this.#dialog ??= { since: at };
    this.#dialog.message ??= message;
    this.#awaitCard();
  }

  /** The terminal has shown no dialog since `at`. With `certain`, that also ends the prompts shown before. */
  dialogGone(at: number, certain: boolean): void {
    for (const [id, held] of certain ? this.#held : []) {
      if (held.asker === 'shown' && held.shownBy < at) this.#core.requests.end(id, 'desk');
    }
    if (!this.#dialog || this.#dialog.since > at) return;
    this.#withdrawNotice();
    this.#dialog = undefined;
    this.#leftToDesk = false;
    this.#lastGoneAt = Math.max(this.#lastGoneAt, at);
  }

  withdrawAll(): void {
    for (const id of this.#held.keys()) this.#core.requests.lost(id, 'withdrawn');
    this.#withdrawNotice();
    this.#dialog = undefined;
  }

  #awaitCard(): void {
    const dialog = this.#dialog;
    if (!dialog || dialog.noticeId) return;
    clearTimeout(dialog.timer);
    dialog.timer = setTimeout(() => {
      if (this.#leftToDesk || [...this.#held.values()].some(({ asker }) => asker === 'shown')) return;
      // The same after a restart, so that the person is not told twice.
      dialog.noticeId = `${this.#owner.session().id}-${dialog.since}-${this.#notices++}`;
      const summary = dialog.message ?? 'Claude Code is showing a prompt that only the terminal can answer.';
      const draft = { id: dialog.noticeId, session: this.#owner.session(), createdAt: dialog.since };
      this.#core.requests.open({ ...draft, ask: terminalNotice(summary) });
    }, UNHOOKED_AFTER_MS).unref();
  }

  #withdrawNotice(): void {
    const dialog = this.#dialog;
    if (!dialog) return;
    clearTimeout(dialog.timer);
    if (dialog.noticeId) this.#core.requests.end(dialog.noticeId, 'desk');
    dialog.noticeId = undefined;
  }
}
