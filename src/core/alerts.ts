import { randomBytes } from 'node:crypto';
import type { Alert, Delivery } from '../protocol/alerts.ts';
import { ownerOf } from '../protocol/machines.ts';
import { outcomeText } from '../protocol/outcome-text.ts';
import type { Session, Status } from '../protocol/sessions.ts';
import type { Event } from '../protocol/state.ts';
import { alertText, kindOf, type Subject, wholeText } from './alert-text.ts';
import type { Notice } from './channel.ts';
import type { Outbox } from './outbox.ts';
import type { Saved, Settings } from './ports.ts';
import type { Presence } from './presence.ts';
import type { Store } from './store.ts';

interface Pending {
  subject: Subject;
  /** On the monotonic clock. */
  since: number;
}

const TICK_MS = 100;
/** A phone that is looking postpones an alert by at most this. */
const LOOKING_MS = 10_000;
/** An alert waits this long for others that are nearly due. */
const GATHER_MS = 1500;
/** While an alert still stands, the next of its sort keeps this distance and gathers what comes meanwhile. */
const SPACING_MS = 5000;
/** A status older than this was read from history. */
const FRESH_MS = 15_000;
/** Time for held hooks and running sessions to come back after a restart. */
const RETURN_MS = 5000;
/** News that has waited this long for the other end of a link is history. */
const HELD_NEWS_MS = 60_000;
const NEWSWORTHY = new Set<Status>(['done', 'failed', 'stalled']);

export function isQuiet(range: string, now: Date): boolean {
  const [from = 0, to = 0] = range
    .split('-')
    .map((time) => time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0));
  const minute = now.getHours() * 60 + now.getMinutes();
  return from <= to ? minute >= from && minute < to : minute >= from || minute < to;
}

/** The one policy for when the person is told, whatever the channel. */
export class Alerts {
  /** The daemon's best address, for links. */
  baseUrl: () => string | undefined = () => undefined;
  /** By request or session id. */
  readonly #pending = new Map<string, Pending>();
  readonly #statuses = new Map<string, Status>();
  readonly #startedAt = Date.now();
  readonly #store: Store;
  readonly #settings: Settings;
  readonly #presence: Presence;
  readonly #outbox: Outbox;
  readonly #saved: Saved<Alert[]>;
  #timer?: NodeJS.Timeout;

  constructor(store: Store, settings: Settings, presence: Presence, outbox: Outbox, saved: Saved<Alert[]>) {
    this.#store = store;
    this.#settings = settings;
    this.#presence = presence;
    this.#outbox = outbox;
    this.#saved = saved;
    for (const alert of saved.read().toReversed()) store.emit({ type: 'alert.changed', alert });
    outbox.onDelivered = (id) => {
      const alert = store.state.alerts.find((other) => other.id === id && !other.delivered);
      if (alert) store.emit({ type: 'alert.changed', alert: { ...alert, delivered: true } });
    };
    store.subscribe((event) => this.#hear(event));
    this.#wake();
  }

  /** News of Farhand itself, such as a new address. It is sent at once, and kept from the channels in quiet hours. */
  announce(title: string, body: string, path = '/#/'): void {
    this.#raise({ ...blank(), title, body, path, quiet: this.#isQuiet() || undefined });
  }

  test(channel?: string): Promise<Delivery[]> {
    const alert = { ...blank(), title: 'Farhand test', body: 'Alerts reach this device.', path: '/#/' };
    return this.#outbox.test(this.#notice(alert), channel);
  }

  /** The other end of a link has sent the alert for these requests and sessions. */
  toldElsewhere(ids: string[]): void {
    for (const id of ids) this.#pending.delete(id);
  }

  #hear(event: Event): void {
    if (event.type === 'alert.changed') this.#saved.write(this.#store.state.alerts);
    else if (event.type === 'request.opened') {
      const { request } = event;
      // A request that returns after a restart has its alert already, though perhaps one that never left.
      const told = this.#store.state.alerts.find(({ requestIds }) => requestIds.includes(request.id));
      if (!told) this.#expect(request.id, { request });
      else if (!told.delivered && !told.resolved) this.#outbox.post('send', this.#notice(told));
    } else if (event.type === 'request.ended') {
      this.#pending.delete(event.outcome.requestId);
      this.#resolve(event.outcome.requestId, outcomeText(event.outcome));
    } else if (event.type === 'session.changed') this.#sessionChanged(event.session);
    else if (event.type === 'session.removed') this.#statuses.delete(event.id);
  }

  #sessionChanged(session: Session): void {
    const { id, status, statusAt } = session;
    const pending = this.#pending.get(id);
    if (pending) pending.subject = { session };
    if (this.#statuses.get(id) === status) return;
    this.#statuses.set(id, status);
    this.#pending.delete(id);
    if (statusAt < Math.max(this.#startedAt, Date.now() - FRESH_MS)) return;
    this.#resolve(id, status === 'ended' ? 'The session has ended' : 'The session has moved on');
    if (NEWSWORTHY.has(status)) this.#expect(id, { session });
  }

  #expect(id: string, subject: Subject): void {
    this.#pending.set(id, { subject, since: performance.now() });
    this.#wake();
  }

  /** Withdraws each alert whose last open subject this was. */
  #resolve(id: string, how: string): void {
    for (const alert of this.#store.state.alerts) {
      if (alert.resolved || ![...alert.requestIds, ...alert.sessionIds].includes(id)) continue;
      const { requests, sessions } = this.#store.state;
      const stands =
        requests.some((request) => alert.requestIds.includes(request.id)) ||
        sessions.some((other) => other.id !== id && alert.sessionIds.includes(other.id) && other.statusAt <= alert.at);
      if (stands) {
        this.#shrink(alert);
        continue;
      }
      const resolved = { ...alert, resolved: how };
      this.#store.emit({ type: 'alert.changed', alert: resolved });
      if (!alert.quiet) this.#outbox.post('retract', this.#notice(resolved));
    }
  }

  /** Takes the requests that have ended out of an alert for several. */
  #shrink(alert: Alert): void {
    const [first, ...others] = this.#store.state.requests
      .filter(({ id }) => alert.requestIds.includes(id))
      .map((request) => ({ request }));
    if (!first) return;
    const shrunk = { ...alert, ...alertText([first, ...others], this.#settings.current.alerts.summary) };
    this.#store.emit({ type: 'alert.changed', alert: shrunk });
    this.#outbox.post('update', this.#notice(shrunk));
  }

  #wake(ms = TICK_MS): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#tick(), ms).unref();
  }

  #tick(): void {
    const heldSince = performance.now() - this.#settings.current.alerts.delay * 1000 - HELD_NEWS_MS;
    for (const [id, { subject, since }] of this.#pending) {
      const stale = 'session' in subject && since < heldSince && this.#held(id);
      if (stale || !this.#wanted(subject)) this.#pending.delete(id);
    }
    const quiet = this.#isQuiet();
    // A request outlasts quiet hours and is told afterwards. Other news is only listed.
    if (!quiet) this.#flush(true, false);
    this.#flush(false, quiet);
    const standing = this.#store.state.alerts.filter(({ requestIds, resolved }) => requestIds.length && !resolved);
    for (const alert of standing) this.#followUp(alert, quiet);
    if (this.#pending.size || standing.length) this.#wake(this.#pending.size && !quiet ? TICK_MS : 1000);
  }

  /** A machine leaves alerts to its hub while that can send them, and a hub leaves an offline machine’s to it. */
  #held(id: string): boolean {
    return this.#presence.hub.alerts || this.#offline(id);
  }

  #offline(id: string): boolean {
    const owner = ownerOf(id);
    return owner !== undefined && !this.#store.state.machines.some((machine) => machine.id === owner && machine.online);
  }

  #wanted(subject: Subject): boolean {
    const sessionId = 'request' in subject ? subject.request.sessionId : subject.session.id;
    const kind = kindOf(subject);
    const muted = this.#store.state.sessions.some(({ id, muted }) => id === sessionId && muted);
    return !muted && (kind === 'news' || this.#settings.current.alerts[kind]);
  }

  #flush(asks: boolean, quiet: boolean): void {
    const { delay, summary } = this.#settings.current.alerts;
    const dueAfter = Math.max(delay * 1000, TICK_MS) + (this.#presence.views().length ? LOOKING_MS : 0);
    const lateBy = ([, { since }]: [string, Pending]): number => performance.now() - since - dueAfter;
    const group = [...this.#pending].filter(([id, { subject }]) => 'request' in subject === asks && !this.#held(id));
    const due = group.filter((entry) => lateBy(entry) >= 0);
    const [first, ...others] = due;
    if (!first) return;
    if (lateBy(first) < GATHER_MS && group.some((entry) => lateBy(entry) < 0 && lateBy(entry) > -GATHER_MS)) return;
    const last = this.#store.state.alerts.find(({ requestIds, sessionIds }) => (asks ? requestIds : sessionIds).length);
    if (last && !last.resolved && Math.abs(Date.now() - last.at) < SPACING_MS) return;

    const ids = due.map(([id]) => id);
    for (const id of ids) this.#pending.delete(id);
    const text = alertText([first[1].subject, ...others.map(([, { subject }]) => subject)], summary);
    this.#raise({ ...blank(), ...text, [asks ? 'requestIds' : 'sessionIds']: ids, quiet: quiet || undefined });
  }

  #followUp(alert: Alert, quiet: boolean): void {
    const { remind, summary } = this.#settings.current.alerts;
    const open = this.#store.state.requests.filter(({ id }) => alert.requestIds.includes(id));
    if (!open.length && Date.now() - this.#startedAt > RETURN_MS)
      this.#resolve(alert.requestIds[0] ?? '', 'No longer open');
    if (alert.reminded || quiet || !remind || Date.now() - alert.at < remind * 1000) return;
    const [first, ...others] = open
      .map((request) => ({ request }))
      .filter((subject) => this.#wanted(subject) && !this.#offline(subject.request.id));
    if (!first) return;
    const text = alertText([first, ...others], summary);
    this.#raise({ ...alert, ...text, title: `Still waiting · ${text.title}`, reminded: true });
  }

  #raise(alert: Alert): void {
    this.#store.emit({ type: 'alert.changed', alert });
    if (!alert.quiet) this.#outbox.post('send', this.#notice(alert));
  }

  #notice(alert: Alert): Notice {
    const { requests } = this.#store.state;
    const base = this.baseUrl();
    const request = alert.requestIds.length === 1 ? requests.find(({ id }) => id === alert.requestIds[0]) : undefined;
    const answerable = request && wholeText(request) === alert.body ? request.id : undefined;
    return {
      ...alert,
      url: base && base + alert.path,
      urgent: alert.requestIds.length > 0,
      badge: requests.length,
      answerable,
    };
  }

  #isQuiet(): boolean {
    return isQuiet(this.#settings.current.alerts.quiet, new Date());
  }
}

function blank(): Omit<Alert, 'title' | 'body' | 'path'> {
  return { id: randomBytes(8).toString('hex'), kind: 'news', at: Date.now(), requestIds: [], sessionIds: [] };
}
