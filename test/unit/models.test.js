import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { lastingArgs } from '../../src/agents/claude/lasting-args.ts';
import { outageOf } from '../../src/agents/claude/outage.ts';
import { claudePrices } from '../../src/agents/claude/price-list.ts';
import { Budgets } from '../../src/core/budgets.ts';
import { addUp } from '../../src/core/prices.ts';
import { Profiles } from '../../src/core/profiles.ts';
import { Config } from '../../src/protocol/config.ts';
import { savingWords } from '../../src/protocol/saving-text.ts';

const inMemory = () => {
  let items = [];
  return { read: () => items, write: (next) => (items = next) };
};
const profilesOf = (config) => new Profiles({ current: Config.parse(config) }, inMemory);
const call = (model) => ({ model, tokens: { input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0 } });

afterEach(() => vi.useRealTimers());

test('falling back visits only queued profiles, and none twice', () => {
  const names = ['default', 'a', 'b', 'c', 'gone'];
  const profiles = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, { baseUrl: 'http://127.0.0.1:1' }]));
  fc.assert(
    fc.property(fc.shuffledSubarray(names), fc.constantFrom(...names), (queue, start) => {
      const known = profilesOf({ profiles, fallback: { queue } });
      const visited = [start];
      for (let next = known.next(start); next; next = known.next(next)) {
        expect(visited).not.toContain(next);
        expect(queue.filter((name) => name !== 'gone')).toContain(next);
        visited.push(next);
      }
      if (start !== 'default' && !queue.includes(start)) expect(visited).toEqual([start]);
    }),
  );
});

test.for([
  ['rate_limit', 'You’ve hit your limit · resets 3pm', 'rate-limit'],
  ['unknown', 'API Error: 529 {"type":"error"}', 'overload'],
  ['unknown', 'API Error: Unable to connect to API (ECONNREFUSED)', 'unreachable'],
  ['unknown', 'API Error: 400 the tool timed out', undefined],
  ['authentication_failed', 'Invalid API key', undefined],
])('%s with "%s" is the outage %s', ([code, text, outage]) => expect(outageOf(code, text)).toBe(outage));

test('a resume keeps the limits that were given at the desk, and not the prompt or the model', () => {
  const limits = ['--disallowedTools', 'Bash', 'Edit', '--agent=critic'];
  expect(lastingArgs(['-r', 'abc', '--model', 'x', ...limits, 'Fix it', '--verbose'])).toEqual([
    ...limits,
    '--verbose',
  ]);
});

test('a saving names what it is compared with, and needs a known price', async () => {
  const baseUrl = 'http://127.0.0.1:1';
  const profiles = profilesOf({
    profiles: { a: { baseUrl, model: 'cheap', smallModel: 'claude-sonnet-5-6', fallbackModel: 'mystery' } },
    prices: { dear: { input: 5, output: 5, cacheRead: 0, cacheWrite: 0, cacheWriteLong: 0 } },
  });
  const models = ['cheap', 'claude-sonnet-5-6'].map((id) => ({ id, rates: { input: 0.5 } }));
  profiles.providers = async () => ({ list: async () => ({ models }) });
  await profiles.prepare('a');
  const pricing = { ...profiles.pricing(), lists: [claudePrices] };
  const words = (...ids) => savingWords(addUp(ids.map(call), pricing));
  expect(words('cheap')).toEqual(['saved $1.50 against claude-sonnet-5-6']);
  expect(words('dear')).toEqual(['$3.00 more than claude-sonnet-5-6']);
  expect(words('mystery')).toEqual(['would be $2.00 on claude-sonnet-5-6']);
  expect(words('claude-opus-5', 'unheard-of')).toEqual([]);
  expect(addUp([call('claude-sonnet-5-6')], pricing).cost).toBe(2);
});

test('a daily pause ends at midnight', () => {
  vi.useFakeTimers({ now: new Date(2027, 2, 3, 23, 59) });
  let hear;
  const session = { id: 's', status: 'working', capabilities: ['pause'] };
  const listeners = [];
  const set = ({ paused, reason }) => {
    Object.assign(session, { paused, pauseReason: reason });
    for (const listener of listeners) listener({ type: 'session.changed', session });
  };
  const core = {
    savedList: inMemory,
    store: { state: { sessions: [session] }, subscribe: (listener) => listeners.push(listener) },
    settings: { current: Config.parse({ budgets: { daily: 1, action: 'pause' } }), onChange() {} },
    sessions: { get: () => session },
    helms: { find: () => ({ set }) },
    alerts: { announce() {} },
  };
  new Budgets(core, { onSpending: (listener) => (hear = listener) });
  hear({ today: { cost: 2 }, month: { cost: 2 }, sessions: [] });
  vi.advanceTimersByTime(30_000);
  expect(session.paused).toBe(true);
  vi.advanceTimersByTime(60_000);
  expect(session.paused).toBe(false);
});
