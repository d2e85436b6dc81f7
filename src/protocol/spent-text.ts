import type { Spent } from './tokens.ts';

const compact = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const currency = new Intl.NumberFormat('en-US', { style: 'currency', currency: 'USD' });

export const tokenCount = (tokens: number): string => compact.format(tokens).replace('K', 'k');

export const dollars = (cost: number): string => (cost > 0 && cost < 0.005 ? '<$0.01' : currency.format(cost));

/** A plus marks a sum that leaves out tokens with no known price. */
export function costText({ tokens, cost, unpriced }: Spent): string {
  if (!unpriced) return dollars(cost);
  return unpriced === tokens ? 'No price' : `${dollars(cost)}+`;
}
