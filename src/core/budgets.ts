import * as z from 'zod';
import type { Spending } from '../protocol/history.ts';
import { ownerOf } from '../protocol/machines.ts';
import type { BudgetView } from '../protocol/profiles.ts';
import type { Session } from '../protocol/sessions.ts';
import { dollars } from '../protocol/spent-text.ts';
import type { Core } from './core.ts';
import type { History } from './history.ts';
import type { Saved } from './ports.ts';
import { dayName } from './usage-report.ts';

const PERIODS = ['session', 'daily', 'monthly'] as const;
type Period = (typeof PERIODS)[number];

/** How far one limit has come in one day, month or session. A changed limit starts afresh. */
const Mark = z.object({ key: z.string(), stage: z.enum(['near', 'reached', 'lifted']) });
type Stage = z.infer<typeof Mark>['stage'];

const NEAR = 0.8;
const KEPT_MARKS = 1000;
const ROLLOVER_CHECK_MS = 30_000;
const REASON = 'Budget reached';
const WORDS = {
  daily: { name: 'Daily', span: 'today' },
  monthly: { name: 'Monthly', span: 'this month' },
  session: { name: 'Session', span: 'in this session' },
} as const;

/** Tells of spending that nears or reaches a limit, once each, and holds sessions at a limit until a person lifts it. */
export class Budgets {
  readonly #core: Core;
  readonly #history: History;
  readonly #saved: Saved<z.infer<typeof Mark>[]>;
  readonly #stages: Map<string, Stage>;
  /** The sessions that were last seen under a budget's pause. */
  readonly #held = new Set<string>();
  #watching?: { limits: string; stop(): void };

  constructor(core: Core, history: History) {
    this.#core = core;
    this.#history = history;
    this.#saved = core.savedList('budgets', Mark);
    this.#stages = new Map(this.#saved.read().map(({ key, stage }) => [key, stage]));
    core.store.subscribe(
      (event) => event.type === 'session.changed' && !ownerOf(event.session.id) && this.#changed(event.session),
    );
    core.settings.onChange(() => {
      if (this.#watch()) history.spending(this.#running().map(({ id }) => id)).then(this.#count, this.#failed);
      this.#enforce();
    });
    this.#watch();
  }

  async view(): Promise<BudgetView[]> {
    const { today, month } = await this.#history.spending();
    return (['daily', 'monthly'] as const).map((period) => {
      const { cost, unpriced } = period === 'daily' ? today : month;
      const lifted = this.#stages.get(this.#key(period)) === 'lifted';
      const state = this.#pauses(period) ? 'paused' : lifted ? 'lifted' : undefined;
      return { period, limit: this.#core.settings.current.budgets[period], spent: cost, unpriced, state };
    });
  }

  /** Lifts the day's and the month's pause, and with `sessionId` that session's own. */
  lift(sessionId?: string): void {
    for (const period of PERIODS)
      if (this.#pauses(period, sessionId)) this.#mark(this.#key(period, sessionId), 'lifted');
    this.#enforce();
  }

  /** Counting keeps a process busy, so it runs only while there is a limit. Returns whether new limits apply. */
  #watch(): boolean {
    const { budgets } = this.#core.settings.current;
    const limits = JSON.stringify(budgets);
    if (limits === this.#watching?.limits) return false;
    this.#watching?.stop();
    this.#watching = undefined;
    if (!PERIODS.some((period) => budgets[period])) return false;
    const unsubscribe = this.#history.onSpending(this.#count);
    const timer = setInterval(() => this.#enforce(), ROLLOVER_CHECK_MS).unref();
    this.#watching = { limits, stop: () => [unsubscribe(), clearInterval(timer)] };
    return true;
  }

  readonly #failed = (error: unknown): void => this.#core.log.error('A budget was not checked', error);

  readonly #count = ({ today, month, sessions }: Spending): void => {
    this.#weigh('daily', today.cost);
    this.#weigh('monthly', month.cost);
    for (const { id, cost } of sessions) this.#weigh('session', cost, id);
    this.#enforce();
  };

  #weigh(period: Period, cost: number, sessionId?: string): void {
    const { settings, alerts, sessions } = this.#core;
    const { [period]: limit, action } = settings.current.budgets;
    const key = this.#key(period, sessionId);
    const [was, stage] = [this.#stages.get(key), cost >= limit ? 'reached' : 'near'] as const;
    if (!limit || cost < limit * NEAR || was === stage || (was && was !== 'near')) return;
    this.#mark(key, stage);
    const { name, span } = WORDS[period];
    const title = `${name} budget ${stage === 'near' ? `at ${Math.floor((cost / limit) * 100)}%` : 'reached'}`;
    const paused = stage === 'reached' && action === 'pause' ? ' Work is paused until you lift it.' : '';
    alerts.announce(
      [title, sessionId && sessions.get(sessionId)?.project].filter(Boolean).join(' · '),
      `About ${dollars(cost)} of ${dollars(limit)} spent ${span}.${paused}`,
      sessionId ? `/#/sessions/${sessionId}` : '/#/settings/budgets',
    );
  }

  #changed({ id, status, paused, pauseReason }: Session): void {
    const resumed = this.#held.delete(id) && !paused && status !== 'ended';
    if (pauseReason?.startsWith(REASON) && status !== 'ended') this.#held.add(id);
    // Later, since this runs in the middle of a helm's own change.
    if (resumed) queueMicrotask(() => this.lift(id));
    else if (this.#watching || pauseReason) queueMicrotask(() => this.#hold(id));
  }

  #enforce(): void {
    for (const { id } of this.#running()) this.#hold(id);
  }

  #hold(id: string): void {
    const { sessions, helms, settings } = this.#core;
    const session = sessions.get(id);
    // A person's own pause is theirs to end.
    if (!session?.capabilities.includes('pause') || (session.paused && !this.#held.has(id))) return;
    const period = session.free ? undefined : PERIODS.find((one) => this.#pauses(one, id));
    const limit = period && `${dollars(settings.current.budgets[period])} ${WORDS[period].span}`;
    const reason = limit && `${REASON}: ${limit}. Resume lifts the limit.`;
    if (reason === session.pauseReason) return;
    this.#held.delete(id);
    helms.find(id)?.set({ paused: Boolean(reason), reason });
  }

  #pauses(period: Period, sessionId?: string): boolean {
    const { action } = this.#core.settings.current.budgets;
    return action === 'pause' && this.#stages.get(this.#key(period, sessionId)) === 'reached';
  }

  #key(period: Period, sessionId?: string): string {
    const day = dayName(Date.now());
    const span = { daily: day, monthly: day.slice(0, 7), session: sessionId }[period];
    return `${period} ${span} ${this.#core.settings.current.budgets[period]}`;
  }

  #mark(key: string, stage: Stage): void {
    this.#stages.delete(key);
    this.#stages.set(key, stage);
    try {
      this.#saved.write([...this.#stages].slice(-KEPT_MARKS).map(([name, kept]) => ({ key: name, stage: kept })));
    } catch (error) {
      this.#failed(error);
    }
  }

  #running(): Session[] {
    return this.#core.store.state.sessions.filter(({ id, status }) => status !== 'ended' && !ownerOf(id));
  }
}
