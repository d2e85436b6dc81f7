import type { Session, Status } from '../protocol/sessions.ts';
import type { Settings } from './ports.ts';
import type { Store } from './store.ts';

/** What an adapter knows of a session. Its `status` is the agent's own; open requests and silence adjust it. */
export type Report = Omit<Session, 'machine' | 'project' | 'statusAt'>;

const KEPT_ENDED = 20;
const ACTIVITY_STEP_MS = 10_000;

export const projectName = (cwd: string): string => cwd.split(/[\\/]/).findLast(Boolean) ?? cwd;

export class Sessions {
  readonly #known = new Map<string, { report: Report; session: Session; stall?: NodeJS.Timeout }>();
  readonly #store: Store;
  readonly #settings: Settings;

  constructor(store: Store, settings: Settings) {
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

  report(report: Report): Session {
    const known = this.#known.get(report.id);
    const old = known?.session;
    clearTimeout(known?.stall);
    const stallInMs = report.activeAt + (this.#settings.current.stallAfter * 1000 || Infinity) - Date.now();
    const status = this.#status(report, stallInMs <= 0);
    const changed = status !== old?.status;
    const session: Session = {
      ...report,
      machine: this.#store.state.machine,
      project: projectName(report.cwd),
      status,
      statusAt: old ? (changed ? Date.now() : old.statusAt) : report.activeAt,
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

  #status({ id, status }: Report, silent: boolean): Status {
    if (status === 'ended') return status;
    if (this.#store.state.requests.some(({ sessionId }) => sessionId === id)) return 'waiting';
    return status === 'working' && silent ? 'stalled' : status;
  }

  #review(id: string): void {
    const known = this.#known.get(id);
    if (!known) return;
    // Time spent waiting for a person is not silence.
    const activeAt = known.session.status === 'waiting' ? Date.now() : known.report.activeAt;
    this.report({ ...known.report, activeAt });
  }

  #dropOldEnded(): void {
    const ended = this.#store.state.sessions.filter(({ status }) => status === 'ended');
    for (const { id } of ended.sort((a, b) => b.statusAt - a.statusAt).slice(KEPT_ENDED)) {
      this.#known.delete(id);
      this.#store.emit({ type: 'session.removed', id });
    }
  }
}
