import type { Config } from '../protocol/config.ts';
import type { Spent, Tokens } from '../protocol/tokens.ts';
import { type Listing, PRICE_TABLE } from './price-table.ts';
import type { Spend } from './transcripts.ts';

export type Pricing = Pick<Config, 'prices'>;
type Priced = Pick<Spend, 'model' | 'tokens' | 'fast'>;

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'cacheWriteLong'] as const;

/** A model's name without what providers add to it, as in `us.anthropic.claude-opus-4-5-20251101-v1:0`. */
export function baseModel(id: string): string {
  const name = id.slice(id.lastIndexOf('/') + 1).replace(/^([\w-]+\.)?anthropic\./, '');
  const undated = name.replace(/\[1m]$/i, '').replace(/[-@](\d{8}|\d{4}-\d\d-\d\d|latest)(-v\d+(:\d+)?)?$/, '');
  if (!/^claude-/i.test(undated)) return undated;
  return undated
    .toLowerCase()
    .replaceAll('.', '-')
    .replace(/(-v\d+(:\d+)?|-0)$/, '');
}

/** Prices one model call at a time. The user's rates replace the table's one by one, and no rate is ever guessed. */
export function pricer({ prices }: Pricing): (call: Priced) => Spent {
  const known = new Map<string, Omit<Listing, 'rates'> & { rates: Partial<Tokens> }>();
  return ({ model, tokens, fast }) => {
    let listing = known.get(model);
    if (!listing) {
      const base = baseModel(model);
      const listed = PRICE_TABLE.get(base);
      listing = { ...listed, rates: { ...listed?.rates, ...prices[base], ...prices[model] } };
      known.set(model, listing);
    }
    const spent = { tokens: 0, cost: 0, unpriced: 0 };
    for (const kind of KINDS) {
      const rate = listing.rates[kind];
      spent.tokens += tokens[kind];
      if (rate === undefined) spent.unpriced += tokens[kind];
      else spent.cost += (tokens[kind] * rate) / 1e6;
    }
    if (fast) spent.cost *= listing.fast ?? 1;
    if (listing.long && spent.tokens - tokens.output > listing.long.over) spent.cost *= listing.long.factor;
    return spent;
  };
}

export const nothingSpent = (): Spent => ({ tokens: 0, cost: 0, unpriced: 0 });

export function addTo(sum: Spent, { tokens, cost, unpriced }: Spent): void {
  sum.tokens += tokens;
  sum.cost += cost;
  sum.unpriced += unpriced;
}

export function addUp(spends: Iterable<Priced>, config: Pricing): Spent {
  const [sum, price] = [nothingSpent(), pricer(config)];
  for (const spend of spends) addTo(sum, price(spend));
  return sum;
}
