import * as z from 'zod';
import { FarhandError } from '../protocol/errors.ts';
import { Marks, type Serving, type Session, type Status, type Steering } from '../protocol/sessions.ts';
import type { Saved, SavedList, Settings } from './ports.ts';
import type { Store } from './store.ts';

/** What an adapter knows of a session. Its `status` is the agent's own; open requests and silence adjust it. */
export type Report = Omit<
  Session,
  'machine' | 'project' | 'statusAt' | keyof Marks | keyof Steering | keyof Serving
> & {
  statusAt?: number;
};

type Served = Serving & Pick<Session, 'contextSize'>;

const KEPT_ENDED = 20;
const ACTIVITY_STEP_MS = 10_000;

export const projectName = (cwd: string): string => cwd.split(/[\\/]/).findLast(Boolean) ?? cwd;

export class Sessions {
  /** Looks up a session that is no longer in the state. */
  past: (id: string) => Promise<Session | undefined> = async () => undefined;
  readonly #known = new Map<string, { report: Report; session: Session; stall?: NodeJS.Timeout }>();
  readonly #replies = new Map<string, { text: string; at: number }>();
  readonly #steering = new Map<string, Steering>();
  readonly #serving = new Map<string, Served>();
  readonly #store: Store;
  readonly #settings: Settings;
  readonly #saved: Saved<(Marks & { id: string })[]>;
  #marks: Map<string, Marks>;

  constructor(store: Store, settings: Settings, savedList: SavedList) {
    this.#saved = savedList('marks', Marks.extend({ id: z.string() }));
    this.#marks = new Map(this.#saved.read().map(({ id, ...marks }) => [id, marks]));
    this.#store = store;
    this.#settings = settings;
    store.subscribe((event) => {
      if (event.type === 'request.opened') this.#review(event.request.sessionId);
      if (event.type === 'request.ended') this.#review(event.outcome.sessionId);
    });
    settings.onChange(() => {
      for (const id of this.#known.keys()) this.#review(id);
    });
  }

  get(id: string): Session | undefined {
    return this.#known.get(id)?.session;
  }

  /** A running or past session. */
  async find(id: string): Promise<Session> {
    const session = this.get(id) ?? (await this.past(id));
    if (!session) throw new FarhandError('not-found', 'There is no such session.');
    return session;
  }

  allMarks(): [id: string, marks: Marks][] {
    return [...this.#marks];
  }

  marks(id: string): Marks {
    return this.#marks.get(id) ?? {};
  }

  /** Works for past sessions too. An empty name or a false switch is the same as none. */
  mark(id: string, changes: Marks): Marks {
    const marks = Object.fromEntries(Object.entries({ ...this.marks(id), ...changes }).filter(([, value]) => value));
    const all = new Map(this.#marks).set(id, marks);
    if (!Object.keys(marks).length) all.delete(id);
    this.#saved.write([...all].map(([other, kept]) => ({ id: other, ...kept })));
    this.#marks = all;
    this.#review(id);
    return marks;
  }

  steer(id: string, steering: Steering): void {
    if (JSON.stringify(steering) === JSON.stringify(this.#steering.get(id))) return;
    this.#steering.set(id, steering);
    this.#review(id);
  }

  /** Keeps the whole reply that ended a turn. The adapter's next report announces it. */
  replied(id: string, text: string, at: number): void {
    if (at > (this.#replies.get(id)?.at ?? 0)) this.#replies.set(id, { text, at });
  }

  reply(id: string): { text: string; at: number } {
    const reply = this.#replies.get(id);
    if (!reply) throw new FarhandError('not-found', 'This session has not replied since Farhand started.');
    return reply;
  }

  /** An undefined value takes a fact away. */
  serve(id: string, changes: Served): void {
    const facts = Object.entries({ ...this.#serving.get(id), ...changes });
    this.#serving.set(id, Object.fromEntries(facts.filter(([, value]) => value !== undefined)));
    this.#review(id);
  }

  report(report: Report): Session {
    const known = this.#known.get(report.id);
    const old = known?.session;
    clearTimeout(known?.stall);
    const stallInMs = report.activeAt + (this.#settings.current.stallAfter * 1000 || Infinity) - Date.now();
    const status = this.#status(report, stallInMs <= 0);
    const changed = status !== old?.status;
    const since =
      status === 'stalled' ? Date.now() + stallInMs : status === report.status ? report.statusAt : undefined;
    const session: Session = {
      ...report,
      ...this.marks(report.id),
      ...this.#steering.get(report.id),
      ...this.#serving.get(report.id),
      machine: this.#store.state.machine,
      project: projectName(report.cwd),
      repliedAt: this.#replies.get(report.id)?.at,
      status,
      statusAt: old && !changed ? old.statusAt : (since ?? (old ? Date.now() : report.activeAt)),
      activeAt: old && !changed && report.activeAt - old.activeAt < ACTIVITY_STEP_MS ? old.activeAt : report.activeAt,
    };
    const stall =
      status === 'working' && stallInMs < 2 ** 31 - 2
        ? setTimeout(() => this.#review(report.id), stallInMs + 1).unref()
        : undefined;
    this.#known.set(report.id, { report, session, stall });
    if (JSON.stringify(session) !== JSON.stringify(old)) this.#store.emit({ type: 'session.changed', session });
    if (changed && status === 'ended') this.#dropOldEnded();
    return session;
  }

  forget(id: string): void {
    this.#known.delete(id);
    this.#steering.delete(id);
    this.#replies.delete(id);
    this.#serving.delete(id);
    this.#store.emit({ type: 'session.removed', id });
  }

  #status({ id, status }: Report, silent: boolean): Status {
    if (status === 'ended') return status;
    if (this.#store.state.requests.some(({ sessionId }) => sessionId === id)) return 'waiting';
    const { heldAction, route } = this.#steering.get(id) ?? {};
    if (heldAction) return 'waiting';
    if (route === 'listening') return 'done';
    return status === 'working' && silent ? 'stalled' : status;
  }

  #review(id: string): void {
    const known = this.#known.get(id);
    if (!known) return;
    // Time spent waiting for a person is not silence.
    const activeAt =
      known.session.status === 'waiting' || known.session.route === 'listening' ? Date.now() : known.report.activeAt;
    this.report({ ...known.report, activeAt });
  }

  #dropOldEnded(): void {
    const ended = this.#store.state.sessions.filter(({ id, status }) => status === 'ended' && this.#known.has(id));
    for (const { id } of ended.sort((a, b) => b.statusAt - a.statusAt).slice(KEPT_ENDED)) this.forget(id);
  }
}
