import { FarhandError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { ownerOf } from '../protocol/machines.ts';
import type { Ask, Decision, Outcome, Request, Result } from '../protocol/requests.ts';
import { covers } from '../protocol/roles.ts';
import type { Session } from '../protocol/sessions.ts';
import { oneLine } from '../protocol/visible-text.ts';
import type { HookLine } from './agent.ts';
import { checkDecision, decisionDetail, decisionDigest } from './decisions.ts';
import { type Asker, EXTENSION, holdMs, LONGEST_HOLD_MS } from './hold-policy.ts';
import { maskSecrets } from './mask.ts';
import type { Actor, Settings } from './ports.ts';
import type { Presence } from './presence.ts';
import type { Store } from './store.ts';

export interface Hold {
  asker: Asker;
  line: HookLine;
  output(decision: Decision): object;
  /** Looks at the agent once more, ending the request if the desk got there first. */
  refresh(): void;
}

export interface Draft {
  id: string;
  session: Session;
  ask: Ask;
  createdAt: number;
  subagent?: string;
}

interface Open {
  request: Request;
  hold?: Hold;
  timer?: NodeJS.Timeout;
  /** A decision is on its way, and only the hook can say how the request ends. */
  answering: boolean;
  waiters: ((outcome: Outcome) => void)[];
}

export const REMEMBERED_OUTCOMES = 1000;
const RESULTS = { allow: 'allowed', deny: 'denied', terminal: 'handed-back' } as const;

/** The open requests. Each ends exactly once, and nothing but `decide` sends a hook a decision. */
export class Requests {
  /** Sends a decision to the linked machine whose request it is. */
  elsewhere?: Requests['decide'];
  readonly #open = new Map<string, Open>();
  readonly #ended: Map<string, Outcome>;
  readonly #store: Store;
  readonly #settings: Settings;
  readonly #presence: Presence;

  constructor(store: Store, settings: Settings, presence: Presence, past: Outcome[]) {
    this.#store = store;
    this.#settings = settings;
    this.#presence = presence;
    this.#ended = new Map(past.toReversed().map((outcome) => [outcome.requestId, outcome]));
  }

  /** Returns false, and shows no card, when the request is not to be held. Without a hold it is a notice. */
  open({ id, session, ask, createdAt, subagent }: Draft, hold?: Hold): boolean {
    if (this.#open.has(id) || this.#ended.has(id) || (hold && !this.#holdMs(hold))) return false;
    const { id: sessionId, machine, agent, project } = session;
    const hidden = hold !== undefined && hold.asker !== 'shown';
    const request: Request = { id, sessionId, machine, agent, project, subagent, createdAt, hidden, ...ask };
    const open: Open = { request, hold, answering: false, waiters: [] };
    this.#open.set(id, open);
    this.#schedule(open, 'request.opened');
    return true;
  }

  /** An open request with all of its content. */
  whole(id: string): Request | undefined {
    return this.#open.get(id)?.request;
  }

  outcome(id: string): Outcome | undefined {
    return this.#ended.get(id);
  }

  /** Resolves once the request has ended. `accepted` says that this very decision ended it. */
  async decide(id: string, decision: Decision, by: Actor): Promise<{ accepted: boolean; outcome: Outcome }> {
    if (this.elsewhere && ownerOf(id)) return this.elsewhere(id, decision, by);
    const digest = decisionDigest(decision, by.id);
    this.#open.get(id)?.hold?.refresh();
    const open = this.#open.get(id);
    const outcome = await (open ? this.#answer(open, decision, by, digest) : this.#ended.get(id));
    if (!outcome) throw new FarhandError('not-found', 'There is no such request. It may have ended long ago.');
    return { accepted: outcome.digest === digest, outcome };
  }

  /** The hook has printed a decision. This can come after a restart, for a request that is not open. */
  delivered(outcome: Outcome): void {
    if (this.#ended.get(outcome.requestId)?.digest !== outcome.digest) this.#finish(outcome);
  }

  /** Ends a request with no decision, unless one is already on its way. */
  end(id: string, result: Exclude<Result, 'allowed' | 'denied'>): void {
    if (!this.#open.get(id)?.answering) this.lost(id, result);
  }

  /** Ends a request whose hook or agent is gone. */
  lost(id: string, result: Exclude<Result, 'allowed' | 'denied'>): void {
    const open = this.#open.get(id);
    if (open) this.#finish(outcomeOf(open.request, result));
  }

  /** Someone is at the desk, so prompts that were hidden from it before `at` go back there. */
  deskUsed(at: number): void {
    if (this.#presence.wasRemote(at)) return;
    if (Date.now() - at < this.#presence.msSinceDeskUse) this.#presence.deskUsedAt = at;
    for (const { request, hold } of this.#open.values()) {
      if (hold?.asker === 'hidden' && request.createdAt < at) this.end(request.id, 'handed-back');
    }
  }

  /** Applies the hold policy again, after something it depends on has changed. */
  reconsider(): void {
    for (const open of this.#open.values()) {
      if (open.hold && !this.#holdMs(open.hold)) this.end(open.request.id, 'handed-back');
      else this.#schedule(open, 'request.changed');
    }
  }

  handBackAll(): void {
    for (const id of this.#open.keys()) this.end(id, 'handed-back');
  }

  #answer(open: Open, decision: Decision, by: Actor, digest: string): Promise<Outcome> {
    const ended = new Promise<Outcome>((resolve) => open.waiters.push(resolve));
    if (open.answering) return ended;
    const { request, hold } = open;
    checkDecision(request, decision);
    const outcome: Outcome = {
      ...outcomeOf(request, RESULTS[decision.action]),
      by: { id: by.id, name: by.name },
      detail: decisionDetail(request, decision),
      digest,
    };
    if (hold && decision.action !== 'terminal') {
      const output = hold.output(decision);
      open.answering = true;
      hold.line.answer(output, outcome);
    } else this.#finish(outcome);
    return ended;
  }

  #holdMs({ asker }: Hold): number {
    return holdMs(asker, {
      ...this.#settings.current,
      away: this.#store.state.away,
      someoneCanApprove:
        this.#presence.hub.canApprove || this.#store.state.devices.some(({ role }) => covers(role, 'approve')),
      msSinceDeskUse: this.#presence.msSinceDeskUse,
    });
  }

  #schedule(open: Open, type: 'request.opened' | 'request.changed', extendTo?: number): void {
    const { id, createdAt } = open.request;
    const ms = open.hold ? this.#holdMs(open.hold) : LONGEST_HOLD_MS;
    const deadline = extendTo ?? createdAt + ms;
    const expiresAt = extendTo ?? (ms < LONGEST_HOLD_MS ? deadline : undefined);
    if (type === 'request.changed' && expiresAt === open.request.expiresAt) return;
    clearTimeout(open.timer);
    const expire = (): void => {
      const extend = open.hold?.asker === 'hidden' && this.#presence.sees(id);
      if (extend && Date.now() - createdAt < EXTENSION.limitMs) {
        this.#schedule(open, 'request.changed', Date.now() + EXTENSION.stepMs);
      } else this.end(id, 'expired');
    };
    open.timer = setTimeout(expire, Math.max(0, Math.min(deadline - Date.now(), LONGEST_HOLD_MS))).unref();
    open.request = { ...open.request, expiresAt };
    this.#store.emit({ type, request: forSending(open.request) });
  }

  #finish(outcome: Outcome): void {
    const open = this.#open.get(outcome.requestId);
    this.#open.delete(outcome.requestId);
    this.#ended.set(outcome.requestId, outcome);
    if (this.#ended.size > REMEMBERED_OUTCOMES) this.#ended.delete(this.#ended.keys().next().value as string);
    clearTimeout(open?.timer);
    open?.hold?.line.release();
    this.#store.emit({ type: 'request.ended', outcome });
    for (const waiter of open?.waiters ?? []) waiter(outcome);
  }
}

function outcomeOf({ id, sessionId, kind, title, tool, summary, project }: Request, result: Result): Outcome {
  const recorded = oneLine(maskSecrets(title), 200);
  return { requestId: id, sessionId, kind, title: recorded, tool, summary, project, result, at: Date.now() };
}

function forSending(request: Request): Request {
  const bytes = Buffer.byteLength(JSON.stringify(request.parts));
  return bytes > LIMITS.inlineBytes ? { ...request, parts: [], deferredBytes: bytes } : request;
}

/** A prompt that only the terminal can answer. */
export function terminalNotice(summary: string): Ask {
  return {
    kind: 'terminal',
    title: 'Needs the terminal',
    summary,
    parts: [],
    risks: [],
    suggestions: [],
    capabilities: [],
  };
}
