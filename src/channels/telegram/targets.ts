import { createHash } from 'node:crypto';
import { maskSecrets } from '../../core/mask.ts';
import { FarhandError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/sessions.ts';
import type { Terminal } from '../../protocol/terminals.ts';
import { type Buttons, button } from './chat.ts';
import { type Context, sessionOf } from './context.ts';
import { bold, escapeHtml, label, sessionName } from './html.ts';
import type { Target } from './memory.ts';
import { statusIcon } from './progress.ts';

const MOST_BUTTONS = 30;
const SCREEN = { lines: 30, characters: 3000 } as const;

/** Ids can be longer than the 64 bytes that a button carries. */
const keyOf = ({ id }: Target): string => createHash('sha256').update(id).digest('base64url').slice(0, 16);
const terminalUrl = (id: string, rest: string): string => `/api/terminals/${encodeURIComponent(id)}${rest}`;
export const sessionTarget = (session: Session): Target => ({
  kind: 'session',
  id: session.id,
  name: sessionName(session),
});

/** A refusal that the owner mends by choosing where text goes. */
export class NoTarget extends FarhandError {
  constructor(message: string) {
    super('conflict', message);
  }
}

/** Where the owner's text goes: a session, or a terminal with no agent in it. */
export class Targets {
  readonly #context: Context;

  constructor(context: Context) {
    this.#context = context;
  }

  /** The latest first. */
  running(): Session[] {
    const { sessions } = this.#context.core.store.state;
    return sessions.filter(({ status }) => status !== 'ended').sort((a, b) => b.activeAt - a.activeAt);
  }

  /** Sessions, and the panes too where the owner's role may see them. */
  async all(): Promise<Target[]> {
    const panes = (await this.#terminals()).filter((one) => !agentIn(one) && one.exitCode === undefined);
    return [
      ...this.running().map(sessionTarget),
      ...panes.map(({ id, title, cwd }): Target => ({ kind: 'pane', id, name: label(`${title} · ${cwd}`) })),
    ];
  }

  buttons(targets = this.running().map(sessionTarget)): Buttons {
    return targets.slice(0, MOST_BUTTONS).map((target) => {
      const session = sessionOf(this.#context, target.id);
      const chosen = target.id === this.#context.memory.kept.target?.id ? '👉 ' : '';
      return [button(`${chosen}${session ? statusIcon(session) : '🖥'} ${target.name}`, `target:${keyOf(target)}`)];
    });
  }

  async tap(key: string | undefined): Promise<void> {
    const target = (await this.all()).find((one) => keyOf(one) === key);
    if (!target) throw new NoTarget('That one has ended.');
    this.choose(target);
  }

  choose(target: Target): void {
    const { memory, chat } = this.#context;
    memory.change({ target });
    const sessionId = target.kind === 'session' ? target.id : undefined;
    const pane = 'is a terminal with no agent. Each message is now typed into it and entered, so a shell runs it.';
    chat.say(sessionId ? `Messages now go to ${bold(target.name)}.` : `🖥 ${bold(target.name)} ${pane}`, {
      sessionId,
    });
  }

  /** The session of the message replied to, else the chosen target. One that has ended is never swapped for another. */
  async resolve(replyTo?: number): Promise<Target> {
    const { kept } = this.#context.memory;
    const linked = kept.links.find(({ messageId }) => messageId === replyTo)?.sessionId;
    if (replyTo && !linked && replyTo <= kept.forgotten)
      throw new NoTarget('That message is too old to tell its session, so nothing was sent.');
    if (!linked && kept.target?.kind === 'pane') return this.#inPane(kept.target);
    const id = linked ?? kept.target?.id;
    if (id) {
      const session = sessionOf(this.#context, id);
      if (session && session.status !== 'ended') return sessionTarget(session);
      const name = linked ? 'That session' : kept.target?.name;
      throw new NoTarget(
        `${name} has ended or was cleared, so nothing was sent. Choose a session, or start one with /new.`,
      );
    }
    const [only, ...others] = this.running();
    if (!only) throw new NoTarget('No session is running. Start one with /new FOLDER.');
    if (others.length) throw new NoTarget('Choose a session first, then send that again.');
    this.choose(sessionTarget(only));
    return sessionTarget(only);
  }

  async terminalOf({ kind, id }: Target): Promise<string | undefined> {
    return kind === 'pane' ? id : (await this.#terminals()).find((terminal) => agentIn(terminal) === id)?.id;
  }

  async type(terminalId: string, data: string, paste = false): Promise<void> {
    await this.#context.api.call('POST', terminalUrl(terminalId, '/input'), { data, paste });
  }

  /** The last lines of a terminal, as HTML. */
  async screen(terminalId: string): Promise<string> {
    // Masking needs to see a secret from its start, which may be further up.
    const { text } = await this.#context.api.call<{ text: string }>(
      'GET',
      terminalUrl(terminalId, '/screen?lines=200'),
    );
    const rows = maskSecrets(text)
      .split('\n')
      .map((row) => row.trimEnd());
    // An agent may keep its prompt at the bottom of the screen, far below its last words.
    const last = rows
      .filter((row, at) => row || rows[at - 1])
      .join('\n')
      .trimEnd()
      .split('\n')
      .slice(-SCREEN.lines);
    const shown = last.join('\n').replace(/([─━═ ])\1{40,}/g, (run) => run.slice(0, 40));
    return shown.trim() ? `<pre>${escapeHtml(shown.slice(-SCREEN.characters))}</pre>` : '<i>The screen is blank.</i>';
  }

  /** An agent that has started in the chosen pane takes its place, since an Enter typed there could answer a dialog. */
  async #inPane(pane: Target): Promise<Target> {
    const terminal = (await this.#terminals()).find(({ id }) => id === pane.id);
    const session = sessionOf(this.#context, (terminal && agentIn(terminal)) ?? '');
    if (!session || session.status === 'ended') return pane;
    this.choose(sessionTarget(session));
    return sessionTarget(session);
  }

  async #terminals(): Promise<Terminal[]> {
    try {
      return (await this.#context.api.call<{ terminals: Terminal[] }>('GET', '/api/terminals')).terminals;
    } catch (error) {
      if (error instanceof FarhandError && ['role', 'not-found'].includes(error.code)) return [];
      throw error;
    }
  }
}

const agentIn = ({ kind, sessionId, guestId }: Terminal): string | undefined =>
  kind === 'shell' ? guestId : sessionId;
