import { createHash } from 'node:crypto';
import * as z from 'zod';
import { FarhandError } from '../protocol/errors.ts';
import type { Request } from '../protocol/requests.ts';
import type { RuleSuggestion } from '../protocol/rules.ts';
import type { Core } from './core.ts';
import type { Saved } from './ports.ts';

/** What answers say about rules, in an agent's own syntax. Neither list holds a secret. */
export interface Lessons {
  /** Narrow rules that would have spared this approval. */
  allowed(request: Request): string[];
  /** Rules that would have let this refused call through. */
  denied(request: Request): string[];
}

/** One without a rule was denied or dismissed, and is never suggested again. */
const Habit = z.object({ id: z.string(), folder: z.string(), rule: z.string().optional(), approvals: z.int() });
type Habit = z.infer<typeof Habit>;

const APPROVALS_NEEDED = 3;
const KEPT = 500;

const idOf = (folder: string, rule: string): string =>
  createHash('sha256').update(`${folder}\0${rule}`).digest('hex').slice(0, 20);

/** Counts, for each project, the approvals that a rule would have spared. */
export class Habits {
  readonly #saved: Saved<Habit[]>;

  constructor({ store, requests, sessions, savedList, log }: Core, agent: string, lessons: Lessons) {
    this.#saved = savedList('habits', Habit);
    const open = new Map<string, Request | undefined>();
    store.subscribe((event) => {
      if (event.type === 'request.opened') open.set(event.request.id, requests.whole(event.request.id));
      if (event.type !== 'request.ended') return;
      const { requestId, sessionId, result } = event.outcome;
      const [request, folder] = [open.get(requestId), sessions.get(sessionId)?.cwd];
      open.delete(requestId);
      if (!folder || request?.kind !== 'permission' || request.agent !== agent) return;
      if (result !== 'allowed' && result !== 'denied') return;
      // The phone hears of the outcome before the disk is touched.
      setImmediate(() => {
        try {
          this.#count(folder, lessons[result](request), result === 'allowed');
        } catch (error) {
          log.error('An answer was not counted for rule suggestions', error);
        }
      });
    });
  }

  /** Most approved first. */
  suggestions(folder: string): RuleSuggestion[] {
    return this.#saved
      .read()
      .filter((habit) => habit.folder === folder && habit.approvals >= APPROVALS_NEEDED)
      .flatMap(({ id, rule, approvals }) => (rule ? { id, rule, approvals } : []))
      .sort((a, b) => b.approvals - a.approvals);
  }

  /** Returns the rule, unless it was dismissed before. */
  dismiss(id: string): string | undefined {
    const habit = this.#saved.read().find((each) => each.id === id);
    if (!habit) throw new FarhandError('not-found', 'There is no such suggestion.');
    if (habit.rule) this.#count(habit.folder, [habit.rule], false);
    return habit.rule;
  }

  #count(folder: string, rules: string[], allowed: boolean): void {
    if (rules.length === 0) return;
    const habits = new Map(this.#saved.read().map((habit) => [habit.id, habit]));
    for (const rule of new Set(rules)) {
      const id = idOf(folder, rule);
      const before = habits.get(id) ?? { rule, approvals: 0 };
      habits.delete(id);
      const counted = allowed && before.rule ? { rule, approvals: before.approvals + 1 } : { approvals: 0 };
      habits.set(id, { id, folder, ...counted });
    }
    // Kept apart, so that many approvals cannot push out a refusal.
    const newest = (live: boolean): Habit[] => [...habits.values()].filter(({ rule }) => !rule !== live).slice(-KEPT);
    this.#saved.write([...newest(false), ...newest(true)]);
  }
}
