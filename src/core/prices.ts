import type { Config } from '../protocol/config.ts';
import type { Spent, Tokens } from '../protocol/tokens.ts';

/** US dollars per million tokens. */
const PRICES = new Map<string, Tokens>([
  ['claude-opus-5-6', { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5, cacheWriteLong: 8 }],
]);

export function addUp(spends: Iterable<{ model: string; tokens: Tokens }>, _config: Config): Spent {
  const spent = { tokens: 0, cost: 0, unpriced: 0 };
  for (const { model, tokens } of spends) {
    const price = PRICES.get(model);
    for (const [kind, count] of Object.entries(tokens) as [keyof Tokens, number][]) {
      spent.tokens += count;
      if (price) spent.cost += (count * price[kind]) / 1e6;
      else spent.unpriced += count;
    }
  }
  return spent;
}
