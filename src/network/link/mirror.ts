import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { Alert } from '../../protocol/alerts.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { hubId, ownerOf, ownId } from '../../protocol/machines.ts';
import { Message } from '../../protocol/messages.ts';
import { Outcome, Request } from '../../protocol/requests.ts';
import { ROLES, type Role } from '../../protocol/roles.ts';
import { Session } from '../../protocol/sessions.ts';
import { RECENT_OUTCOMES } from '../../protocol/state.ts';
import { validate } from '../../protocol/validate.ts';
import { oneLine } from '../../protocol/visible-text.ts';
import { MOST_MESSAGE_BYTES } from './line.ts';
import { type Origin, translate } from './translate.ts';

const MOST_ITEMS = 1000;
const MOST_WARNINGS = 5;
/** A smaller difference between two clocks may be only the time on the way. */
const SKEW_MS = 5000;

const list = <Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> =>
  z
    .array(z.unknown())
    .max(MOST_ITEMS)
    .pipe(z.array(item) as z.ZodType<z.output<Item>[], unknown[]>);
const Warnings = list(z.object({ id: z.string(), text: z.string() }));
const Head = z.object({ type: z.string(), now: z.number().min(0).max(1e14).optional() });
const Snapshot = z.object({
  me: z.object({ role: z.enum(ROLES) }),
  state: z.object({
    requests: list(Request),
    sessions: list(Session),
    messages: list(Message),
    outcomes: list(Outcome),
    alerts: list(Alert),
    warnings: Warnings,
  }),
});
type Shared = z.infer<typeof Snapshot>['state'];
const Shown = z.discriminatedUnion('type', [
  z.object({ type: z.literal(['request.opened', 'request.changed']), request: Request }),
  z.object({ type: z.literal('request.ended'), outcome: Outcome }),
  z.object({ type: z.literal('session.changed'), session: Session }),
  z.object({ type: z.literal('session.removed'), id: z.string() }),
  z.object({ type: z.literal('message.changed'), message: Message }),
  z.object({ type: z.literal('message.removed'), id: z.string() }),
  z.object({ type: z.literal('warnings.changed'), warnings: Warnings }),
]);
type Shown = z.infer<typeof Shown>;
const SHOWN = new Set<string>(Shown.options.flatMap(({ shape }) => [...shape.type.values]));

/** Keeps one machine's share of the hub's state. It outlives a link, so an offline machine's cards stay in view. */
export class Mirror {
  readonly origin: Origin;
  readonly #core: Core;
  /** The size of each item in that share. */
  readonly #sizes = new Map<string, number>();
  #bytes = 0;

  constructor(core: Core, id: string, name: string) {
    this.#core = core;
    this.origin = { id, name, skewMs: 0 };
  }

  /** Takes a message of the machine's `/api/live`. For a snapshot, returns the hub's role and what was alerted. */
  hear(sent: unknown): { role: Role; alerted: string[] } | undefined {
    const { type, now = Date.now() } = validate(Head, sent, 'A message');
    if (SHOWN.has(type)) this.#apply(validate(Shown, translate(sent, this.origin), 'An event'));
    if (type !== 'snapshot') return undefined;
    this.origin.skewMs = Math.abs(Date.now() - now) < SKEW_MS ? 0 : Date.now() - now;
    const { me, state } = validate(Snapshot, translate(sent, this.origin), 'The snapshot');
    this.#become(state);
    const alerted = state.alerts.flatMap(({ resolved, requestIds, sessionIds }) =>
      resolved ? [] : [...requestIds, ...sessionIds],
    );
    return { role: me.role, alerted };
  }

  clear(): void {
    this.#become({ requests: [], sessions: [], messages: [], outcomes: [], alerts: [], warnings: [] });
  }

  /** Emits only what differs, so nothing is doubled after a cut. */
  #become(next: Shared): void {
    const { requests, sessions, messages } = this.#core.store.state;
    const mine = (id: string): boolean => ownerOf(id) === this.origin.id;
    const compare = <Item extends { id: string }>(all: Item[], fresh: Item[], key: (item: Item) => string) => {
      const old = new Map(all.filter((item) => mine(key(item))).map((item) => [item.id, item]));
      const kept = new Set(fresh.map(({ id }) => id));
      return {
        old,
        gone: [...old.values()].filter(({ id }) => !kept.has(id)),
        changed: fresh.filter((item) => JSON.stringify(item) !== JSON.stringify(old.get(item.id))),
      };
    };
    const asked = compare(requests, next.requests, ({ id }) => id);
    const running = compare(sessions, next.sessions, ({ id }) => id);
    const written = compare(messages, next.messages, ({ sessionId }) => sessionId);

    for (const { id, sessionId, title, summary, project } of asked.gone) {
      // Where the machine no longer says how it ended, the kind keeps a guess out of the list of outcomes.
      const unknown = { kind: 'terminal', result: 'withdrawn', at: Date.now() } as const;
      const known = next.outcomes.find(({ requestId }) => requestId === id);
      const outcome = known ?? { ...unknown, requestId: id, sessionId, title, summary, project };
      this.#apply({ type: 'request.ended', outcome });
    }
    for (const { id } of written.gone) this.#apply({ type: 'message.removed', id: hubId(this.origin.id, id) });
    for (const { id } of running.gone) this.#apply({ type: 'session.removed', id });
    for (const session of running.changed) this.#apply({ type: 'session.changed', session });
    for (const message of written.changed) this.#apply({ type: 'message.changed', message });
    for (const request of asked.changed)
      this.#apply({ type: asked.old.has(request.id) ? 'request.changed' : 'request.opened', request });
    this.#apply({ type: 'warnings.changed', warnings: next.warnings });
  }

  #apply(event: Shown): void {
    const { store, warn } = this.#core;
    const { id: owner, name } = this.origin;
    switch (event.type) {
      case 'warnings.changed':
        for (let at = 0; at < MOST_WARNINGS; at++) {
          const text = event.warnings[at]?.text;
          warn(hubId(owner, String(at)), text && `${name}: ${oneLine(text, 500)}`);
        }
        return;
      case 'message.changed':
      case 'message.removed': {
        // Senders choose these ids and look for them again, so they stay as they are, and the first holder keeps one.
        const message = 'message' in event ? event.message : undefined;
        const id = 'id' in event ? ownId(event.id) : event.message.id;
        const held = store.state.messages.find((other) => other.id === id);
        if (held && ownerOf(held.sessionId) !== owner) return;
        this.#count(`message ${id}`, message);
        store.emit(message ? event : { type: 'message.removed', id });
        return;
      }
      case 'session.changed':
        this.#count(`session ${event.session.id}`, event.session);
        break;
      case 'session.removed':
        this.#count(`session ${event.id}`);
        break;
      case 'request.ended':
        if (JSON.stringify(event.outcome).length > MOST_MESSAGE_BYTES / RECENT_OUTCOMES)
          throw new FarhandError('too-large', 'The outcome of a request is too large.');
        this.#count(`request ${event.outcome.requestId}`);
        break;
      default:
        this.#count(`request ${event.request.id}`, event.request);
    }
    store.emit(event);
  }

  #count(key: string, item?: object): void {
    const size = item ? JSON.stringify(item).length : 0;
    const bytes = this.#bytes + size - (this.#sizes.get(key) ?? 0);
    if (bytes > MOST_MESSAGE_BYTES || (item && !this.#sizes.has(key) && this.#sizes.size >= MOST_ITEMS))
      throw new FarhandError('too-large', `A hub keeps at most ${MOST_ITEMS} items and 8 MB for one machine.`);
    this.#bytes = bytes;
    if (item) this.#sizes.set(key, size);
    else this.#sizes.delete(key);
  }
}
