import * as z from 'zod';

export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
  /** Written to the cache for an hour, which costs more. Not part of `cacheWrite`. */
  cacheWriteLong: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

/** What some model calls came to. */
export interface Spent {
  tokens: number;
  /** Estimated US dollars, for the tokens whose model has a known price. */
  cost: number;
  /** How many of the tokens have no known price. */
  unpriced: number;
  /** Other providers' calls against `model` at Anthropic: dollars saved, and what those with no price cost there. */
  compared?: { model: string; saved: number; unpricedThere: number };
}
