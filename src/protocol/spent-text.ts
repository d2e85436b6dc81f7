import type { Spent } from './tokens.ts';

// An Intl formatter made as this loads would cost every daemon megabytes of locale data.
const COMPACT = { notation: 'compact', maximumSignificantDigits: 3 } as const;
const CURRENCY = { style: 'currency', currency: 'USD' } as const;

export const tokenCount = (tokens: number): string => tokens.toLocaleString('en-US', COMPACT).replace('K', 'k');

export const dollars = (cost: number): string =>
  cost > 0 && cost < 0.005 ? '<$0.01' : cost.toLocaleString('en-US', CURRENCY);

/** A plus marks a sum that leaves out tokens with no known price. */
export function costText({ tokens, cost, unpriced }: Spent): string {
  if (!unpriced) return dollars(cost);
  return unpriced === tokens ? 'No price' : `${dollars(cost)}+`;
}
