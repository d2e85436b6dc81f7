import { expect, test } from 'vitest';
import { claudePrices } from '../../src/agents/claude/price-list.ts';
import { addUp, identify } from '../../src/core/prices.ts';

const lists = [claudePrices];
const tokens = { input: 1e6, output: 1e6, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0 };

test.each([
  ['claude-opus-4-5-20251101', 'claude-opus-4-5'],
  ['us.anthropic.claude-opus-4-5-20251101-v1:0', 'claude-opus-4-5'],
  ['global.anthropic.claude-opus-4-6-v1[1m]', 'claude-opus-4-6'],
  ['claude-sonnet-4@20250514', 'claude-sonnet-4'],
  ['claude-sonnet-4-0', 'claude-sonnet-4'],
  ['openrouter/anthropic/claude-haiku-4.5', 'claude-haiku-4-5'],
  ['deepseek/deepseek-v3', 'deepseek-v3'],
])('%s is %s', (id, base) => expect(identify(id, lists).base).toBe(base));

test.each(['claude-opus-5-9', 'claude-opus-4-5-distilled', 'constructor', '__proto__'])('%s has no price', (model) => {
  expect(addUp([{ model, tokens }], { lists, prices: {} })).toEqual({ tokens: 2e6, cost: 0, unpriced: 2e6 });
});

test('the user’s rates replace the table’s one by one, and the exact id wins', () => {
  const model = 'eu.anthropic.claude-opus-5-6';
  const prices = { 'claude-opus-5-6': { input: 1 }, mine: { output: 2 } };
  expect(addUp([{ model, tokens }], { lists, prices }).cost).toBe(21);
  expect(addUp([{ model, tokens }], { lists, prices: { ...prices, [model]: { input: 0 } } }).cost).toBe(20);
  expect(addUp([{ model: 'mine', tokens }], { lists, prices })).toEqual({ tokens: 2e6, cost: 2, unpriced: 1e6 });
});
