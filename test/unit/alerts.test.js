import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { ChannelError } from '../../src/core/channel.ts';
import { memoryCore } from '../support/memory-core.js';

beforeEach(() => vi.useFakeTimers({ now: new Date(2027, 0, 4, 12) }));
afterEach(() => vi.useRealTimers());

const pass = (seconds) => vi.advanceTimersByTimeAsync(seconds * 1000);
const command = (text) => ({ summary: text.slice(0, 50), parts: [{ type: 'command', text }] });

function story(alerts = {}, lists = {}) {
  const world = memoryCore({ alerts }, lists);
  const [sent, updated, retracted] = [[], [], []];
  world.core.alerts.baseUrl = () => 'http://phone.test';
  world.core.outbox.use('test', {
    send: async (notice) => void sent.push(notice),
    update: async (notice) => void updated.push(notice),
    retract: async (notice) => void retracted.push(notice),
  });
  return { ...world, sent, updated, retracted };
}

test('a prompt answered at the desk sends nothing; another is sent, reminded of once, and withdrawn', async () => {
  const { core, ask, sent, retracted } = story();
  ask('quick');
  await pass(4.8);
  core.requests.end('quick', 'desk');
  ask('slow');
  await pass(4.8);
  expect(sent).toEqual([]);
  await pass(0.5);
  const url = 'http://phone.test/#/request/slow';
  expect(sent).toMatchObject([{ title: 'shop: Allow Bash?', body: 'make', url, answerable: 'slow', badge: 1 }]);
  await pass(3600);
  expect(sent.slice(1)).toMatchObject([{ id: sent[0].id, title: 'Still waiting · shop: Allow Bash?' }]);
  core.requests.end('slow', 'desk');
  await pass(0);
  expect(retracted).toMatchObject([{ id: sent[0].id, resolved: 'Answered at the desk', badge: 0 }]);
});

test('a burst is one alert, updated as it shrinks and withdrawn when the last of it ends', async () => {
  const { core, ask, sent, updated, retracted } = story();
  for (const id of ['a', 'b', 'c']) {
    ask(id);
    await pass(0.4);
  }
  await pass(20);
  expect(sent).toMatchObject([{ title: '3 requests need you', answerable: undefined }]);
  for (const id of ['a', 'b', 'c']) {
    expect(retracted).toEqual([]);
    core.requests.end(id, 'desk');
    await pass(0);
  }
  expect(updated.map(({ title }) => title)).toEqual(['2 requests need you', 'shop: Allow Bash?']);
  expect(retracted).toHaveLength(1);
});

test('a phone that is looking delays an alert but never drops it', async () => {
  const { core, ask, sent } = story();
  ask('a');
  for (let second = 0; second < 16; second++) {
    expect(sent).toEqual([]);
    core.presence.look(core, { requests: ['a'] });
    await pass(second < 15 ? 0.99 : 1);
  }
  expect(sent).toHaveLength(1);
});

test('only a short, unflagged, unmasked request can be answered from its alert', async () => {
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  const unanswerable = [
    command(`echo ${'x'.repeat(300)}`),
    command(`gh auth login --with-token ${secret}`),
    command('echo \u202Eevil'),
    { ...command('rm a'), risks: [{ label: 'Deletes files' }] },
    { parts: [{ type: 'diff', path: 'a', hunks: [] }] },
  ];
  for (const asked of unanswerable) {
    const { ask, sent } = story();
    ask('a', 'shown', { ...asked, summary: asked.parts[0].text ?? 'a' });
    await pass(6);
    expect(sent).toMatchObject([{ answerable: undefined }]);
    expect(sent[0].body).not.toMatch(new RegExp(`${secret}|\u202E`));
  }
  const { ask, sent } = story({ summary: false });
  ask('a');
  await pass(6);
  expect(sent).toMatchObject([{ body: 'Open Farhand to see it.', answerable: undefined }]);
});

test('a finished, failed or stalled session alerts, but not one read from history or back at work', async () => {
  const { report, sent, retracted } = story();
  report({ id: 'old', status: 'done', statusAt: Date.now() - 1 });
  report({ id: 'old-stall', activeAt: Date.now() - 3_600_000 });
  report({ status: 'done' });
  await pass(2);
  report({ status: 'working' });
  await pass(10);
  expect(sent).toEqual([]);
  for (const status of ['done', 'failed']) {
    report({ status, statusText: `It is ${status}` });
    await pass(6);
  }
  report({ status: 'working' });
  await pass(306);
  expect(sent.map(({ title }) => title)).toEqual(['shop: Finished', 'shop: Failed', 'shop: Gone silent']);
  expect(sent[1].body).toBe('It is failed');
  expect(retracted).toHaveLength(2);
});

test('switches and muting silence alerts, and quiet hours postpone a request', async () => {
  const { core, ask, report, sent } = story({ plan: false, quiet: '23:30-12:10' });
  ask('plan', 'shown', { kind: 'plan' });
  ask('late');
  report({ id: 'other', status: 'done' });
  await pass(590);
  expect(sent).toEqual([]);
  expect(core.store.state.alerts).toMatchObject([{ kind: 'done', quiet: true }]);
  await pass(15);
  core.sessions.mark('s', { muted: true });
  ask('muted');
  await pass(1000);
  expect(sent).toMatchObject([{ requestIds: ['late'] }]);
});

test('after a restart a request is not announced again, and one that is gone is withdrawn', async () => {
  const lists = {};
  const before = story({}, lists);
  for (const id of ['stays', 'goes']) {
    before.ask(id);
    await pass(11);
  }
  vi.clearAllTimers();
  const after = story({}, lists);
  after.ask('stays');
  await pass(30);
  expect(after.sent).toEqual([]);
  expect(after.retracted).toMatchObject([{ id: before.sent[1].id }]);
});

test('an alert that no channel had taken is sent after a restart', async () => {
  const lists = {};
  const before = story({}, lists);
  before.core.outbox.use('test', { send: () => Promise.reject(new Error('Down')) });
  before.ask('a');
  await pass(6);
  vi.clearAllTimers();
  const after = story({}, lists);
  after.ask('a');
  await pass(1);
  expect(after.sent).toMatchObject([{ requestIds: ['a'] }]);
});

test('a failing channel is retried at its own pace, delays no other, and shows in the delivery log', async () => {
  const { core, ask, sent } = story();
  const tries = [];
  core.outbox.use('stuck', { send: () => new Promise(() => {}) });
  core.outbox.use('refused', { send: () => Promise.reject(new ChannelError('Wrong token')) });
  core.outbox.use('limited', {
    send: async () => tries.push(Date.now()) < 3 && Promise.reject(new ChannelError('Slow down', 20_000)),
  });
  ask('a');
  await pass(6);
  expect(sent).toHaveLength(1);
  await pass(60);
  expect(tries.map((at) => at - tries[0])).toEqual([0, 20_000, 40_000]);
  const results = (name) =>
    core.outbox.deliveries.filter(({ channel }) => channel === name).map(({ result }) => result);
  expect([results('limited'), results('refused')]).toEqual([['sent', 'retrying', 'retrying'], ['failed']]);
});

test('whatever the timing, each request that stays open is told of once, and no alert is left standing', async () => {
  const life = fc.record({ gap: fc.nat(80), lasts: fc.nat(200) });
  await fc.assert(
    fc.asyncProperty(fc.array(life, { maxLength: 8 }), async (lives) => {
      const { core, ask, sent, retracted } = story({ remind: 0 });
      for (const [index, { gap, lasts }] of lives.entries()) {
        await pass(gap / 10);
        ask(`r${index}`);
        setTimeout(() => core.requests.end(`r${index}`, 'desk'), lasts * 100);
      }
      await pass(21);
      const told = sent.flatMap(({ requestIds }) => requestIds);
      for (const [index, { lasts }] of lives.entries()) {
        const times = told.filter((id) => id === `r${index}`).length;
        expect(lasts < 50 ? [0] : lasts > 125 ? [1] : [0, 1]).toContain(times);
      }
      expect(retracted.map(({ id }) => id).sort()).toEqual(sent.map(({ id }) => id).sort());
    }),
    { numRuns: 40 },
  );
});
