import type { Listing, PriceList } from '../../core/prices.ts';

function claude(input: number, output: number, cacheRead: number, extras?: Omit<Listing, 'rates'>): Listing {
  return { rates: { input, output, cacheRead, cacheWrite: input * 1.25, cacheWriteLong: input * 2 }, ...extras };
}

/** List prices, from platform.claude.com/docs/en/about-claude/pricing and the costs that Claude Code 2.1.358 reports. */
const listings = new Map<string, Listing>([
  ['claude-fable-5-2', claude(8, 40, 0.2, { fast: 2 })],
  ['claude-fable-5-1', claude(10, 50, 0.25)],
  ['claude-fable-5', claude(10, 50, 1)],
  ['claude-mythos-5-1', claude(10, 50, 0.25)],
  ['claude-mythos-5', claude(10, 50, 1)],
  ['claude-opus-5-6', claude(4, 20, 0.2, { fast: 2 })],
  ['claude-opus-5-5', claude(4, 20, 0.2, { fast: 2 })],
  ['claude-opus-5', claude(5, 25, 0.5, { fast: 2 })],
  ['claude-opus-4-8', claude(5, 25, 0.5, { fast: 2 })],
  ['claude-opus-4-7', claude(5, 25, 0.5, { fast: 6 })],
  ['claude-opus-4-6', claude(5, 25, 0.5, { fast: 6 })],
  ['claude-opus-4-5', claude(5, 25, 0.5)],
  ['claude-opus-4-1', claude(15, 75, 1.5)],
  ['claude-opus-4', claude(15, 75, 1.5)],
  ['claude-sonnet-5-6', claude(2, 10, 0.1)],
  ['claude-sonnet-5-5', claude(2, 10, 0.1)],
  ['claude-sonnet-5', claude(2, 10, 0.2)],
  ['claude-sonnet-4-6', claude(3, 15, 0.3)],
  ['claude-sonnet-4-5', claude(3, 15, 0.3)],
  ['claude-sonnet-4', claude(3, 15, 0.3)],
  ['claude-3-7-sonnet', claude(3, 15, 0.3)],
  ['claude-haiku-5-5', claude(0.1, 0.5, 0.01, { long: { over: 100_000, factor: 5 } })],
  ['claude-haiku-4-5', claude(1, 5, 0.1)],
  ['claude-3-5-haiku', claude(0.8, 4, 0.08)],
]);

export const claudePrices: PriceList = {
  dated: '2027-01-02',
  listings,
  nameOf: (id) =>
    /^(?:(?:[\w-]+\.)?anthropic\.)?(claude-.*?)(?:-v\d+(?::\d+)?|-0)?$/i
      .exec(id)?.[1]
      ?.toLowerCase()
      .replaceAll('.', '-'),
};
