import type { Config } from '../protocol/config.ts';
import type { Spent, Tokens } from '../protocol/tokens.ts';
import type { Spend } from './transcripts.ts';

export interface Listing {
  /** US dollars per million tokens. */
  rates: Tokens;
  /** What every rate is multiplied by in fast mode. */
  fast?: number;
  /** The same, for a prompt of more than `over` tokens. */
  long?: { over: number; factor: number };
}

/** The list prices of one maker's models. */
export interface PriceList {
  dated: string;
  listings: Map<string, Listing>;
  /** The list's spelling of a model's name, priced or not. Undefined for another maker's model. */
  nameOf(id: string): string | undefined;
}

export interface OwnPricing extends Pick<Config, 'prices'> {
  /** The models of profiles, with whatever rates their providers have told. */
  told?: Config['prices'];
  /** The model that other providers' calls are compared with. */
  compareWith?: string;
}
export type Pricing = OwnPricing & { lists: PriceList[] };
type Priced = Pick<Spend, 'model' | 'tokens' | 'fast'>;

const KINDS = ['input', 'output', 'cacheRead', 'cacheWrite', 'cacheWriteLong'] as const;

/** A model's name without the path, date and version that providers add to it, and its maker's list if there is one. */
export function identify(id: string, lists: PriceList[]): { base: string; list?: PriceList } {
  const undated = id
    .slice(id.lastIndexOf('/') + 1)
    .replace(/\[1m]$/i, '')
    .replace(/[-@](\d{8}|\d{4}-\d\d-\d\d|latest)(-v\d+(:\d+)?)?$/, '');
  const list = lists.find(({ nameOf }) => nameOf(undated));
  return { base: list?.nameOf(undated) ?? undated, list };
}

/** Prices one model call at a time. The user's rates replace the table's one by one, and no rate is ever guessed. */
function ownPricer({ prices, told, lists }: Pricing): (call: Priced) => Spent {
  const known = new Map<string, Omit<Listing, 'rates'> & { rates: Partial<Tokens> }>();
  return ({ model, tokens, fast }) => {
    let listing = known.get(model);
    if (!listing) {
      const { base, list } = identify(model, lists);
      const listed = list?.listings.get(base);
      // A local model that goes by a listed name must not make the real one look free.
      const provided = listed && !model.includes('/') ? undefined : told?.[model];
      listing = { ...listed, rates: { ...listed?.rates, ...provided, ...prices[base], ...prices[model] } };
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

/** The same, with the saving for a model of a maker with no list that a profile or the user's prices name. */
export function pricer(pricing: Pricing): (call: Priced) => Spent {
  const { prices, told = {}, lists, compareWith: model } = pricing;
  const price = ownPricer(pricing);
  const compares = new Map<string, boolean>();
  return (call) => {
    const spent = price(call);
    if (!compares.has(call.model)) {
      const { base, list } = identify(call.model, lists);
      const named = Object.hasOwn(told, call.model) || [base, call.model].some((id) => Object.hasOwn(prices, id));
      compares.set(call.model, named && !list);
    }
    if (!model || !compares.get(call.model)) return spent;
    const there = price({ model, tokens: call.tokens });
    if (there.unpriced) return spent;
    const [saved, unpricedThere] = spent.unpriced ? [0, there.cost] : [there.cost - spent.cost, 0];
    return { ...spent, compared: { model, saved, unpricedThere } };
  };
}

export const nothingSpent = (): Spent => ({ tokens: 0, cost: 0, unpriced: 0 });

export function addTo(sum: Spent, { tokens, cost, unpriced, compared }: Spent): void {
  sum.tokens += tokens;
  sum.cost += cost;
  sum.unpriced += unpriced;
  if (!compared) return;
  const { saved = 0, unpricedThere = 0 } = sum.compared ?? {};
  sum.compared = { ...compared, saved: saved + compared.saved, unpricedThere: unpricedThere + compared.unpricedThere };
}

export function addUp(spends: Iterable<Priced>, config: Pricing): Spent {
  const [sum, price] = [nothingSpent(), pricer(config)];
  for (const spend of spends) addTo(sum, price(spend));
  return sum;
}
