import { FarhandError } from '../protocol/errors.ts';
import type { CostlyTurn, Usage, UsageQuery } from '../protocol/history.ts';
import type { Spent } from '../protocol/tokens.ts';
import { addTo, identify, nothingSpent, type Pricing, pricer } from './prices.ts';
import { projectName } from './sessions.ts';
import type { CountedCall } from './transcripts.ts';

const MOST_DAYS = 731;
const COSTLIEST_TURNS = 10;

/** Days in the machine's time zone, which are not all 24 hours long. `until` is when the last one ends. */
export interface Days {
  starts: number[];
  until: number;
}

export type Report = Omit<Usage, 'indexing' | 'turns'> & { turns: (CostlyTurn & { turn: number })[] };

export function midnight(date: Date, daysLater = 0): number {
  return new Date(date.getFullYear(), date.getMonth(), date.getDate() + daysLater).getTime();
}

export const dayName = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

export function daysOf({ from, to, days }: UsageQuery): Days {
  const last = to ? new Date(`${to}T12:00`) : new Date();
  const length = from ? Math.round((midnight(last) - midnight(new Date(`${from}T12:00`))) / 86_400_000) + 1 : days;
  if (length < 1) throw new FarhandError('invalid', `The range ends before it starts, on ${from}.`);
  if (length > MOST_DAYS) throw new FarhandError('invalid', `A range has at most ${MOST_DAYS} days.`);
  return { starts: Array.from({ length }, (_, day) => midnight(last, day + 1 - length)), until: midnight(last, 1) };
}

class Sums<About> {
  readonly #sums = new Map<string, About & Spent>();

  add(key: string, spent: Spent, about: () => About): void {
    const sum = this.#sums.get(key);
    if (sum) addTo(sum, spent);
    else this.#sums.set(key, { ...about(), ...spent });
  }

  costliestFirst(): (About & Spent)[] {
    return [...this.#sums.values()].sort((a, b) => b.cost - a.cost || b.tokens - a.tokens);
  }
}

/** `calls` are those that fall within the days. */
export function usageReport(calls: CountedCall[], { starts }: Days, pricing: Pricing): Report {
  const price = pricer(pricing);
  const total = nothingSpent();
  const days = starts.map((start) => ({ day: dayName(start), ...nothingSpent() }));
  const projects = new Sums<{ project: string; cwd: string }>();
  const ids = new Sums<{ model: string }>();
  const turns = new Sums<Omit<Report['turns'][number], keyof Spent>>();
  const latestTurns = new Map<string, number>();
  let today = 0;
  for (const call of calls.toSorted((a, b) => a.at - b.at)) {
    const { sessionId, cwd, model, at } = call;
    const spent = price(call);
    while (at >= (starts[today + 1] ?? Infinity)) today++;
    for (const sum of [total, days[today]]) if (sum) addTo(sum, spent);
    projects.add(cwd, spent, () => ({ project: projectName(cwd), cwd }));
    ids.add(model, spent, () => ({ model }));
    // A sub-agent's calls belong to the turn that its session was in.
    const turn = call.turn ?? latestTurns.get(sessionId) ?? -1;
    latestTurns.set(sessionId, turn);
    turns.add(`${sessionId} ${turn}`, spent, () => ({ sessionId, project: projectName(cwd), at, turn }));
  }
  const models = new Sums<{ model: string }>();
  for (const { model, ...spent } of ids.costliestFirst()) {
    const { base } = identify(model, pricing.lists);
    models.add(base, spent, () => ({ model: base }));
  }
  return {
    timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
    pricesOf: pricing.lists.map(({ dated }) => dated).sort()[0] ?? '',
    total,
    days,
    projects: projects.costliestFirst(),
    models: models.costliestFirst(),
    turns: turns.costliestFirst().slice(0, COSTLIEST_TURNS),
  };
}
