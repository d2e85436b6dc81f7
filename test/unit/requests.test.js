import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CallLedger } from '../../src/agents/claude/call-ledger.ts';
import { parseJson } from '../../src/protocol/validate.ts';
import { memoryCore } from '../support/memory-core.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

test('a hidden prompt expires after 45 s, later while a phone shows it, and never past 10 minutes', () => {
  const { core, ask } = memoryCore();
  for (const id of ['unseen', 'seen']) ask(id, 'hidden');
  const open = () => core.store.state.requests.map(({ id }) => id);
  for (let seconds = 0; seconds < 620; seconds += 10) {
    core.presence.look(core, { requests: ['seen'] });
    if (seconds <= 590) expect(open()).toEqual(seconds < 45 ? ['unseen', 'seen'] : ['seen']);
    vi.advanceTimersByTime(10_000);
  }
  expect(core.store.state.outcomes.map(({ result }) => result)).toEqual(['expired', 'expired']);
});

test('a pairing code lasts ten minutes', () => {
  const { core } = memoryCore();
  const [early, late] = [1, 2].map(() => core.pairing.offer({ role: 'watch' }));
  vi.advanceTimersByTime(599_000);
  expect(core.pairing.redeem(early, 'A', 'here').device.role).toBe('watch');
  vi.advanceTimersByTime(2000);
  expect(() => core.pairing.redeem(late, 'B', 'here')).toThrow('expired');
});

test('in any order of events a request ends once, and a hook gets at most the one accepted decision', async () => {
  const step = fc.tuple(
    fc.constantFrom('allow', 'deny', 'terminal', 'desk', 'receipt', 'wait', 'away'),
    fc.nat(2),
    fc.nat(1),
  );
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 25 }), async (steps) => {
      const { core, ask, audit } = memoryCore();
      const hooks = ['shown', 'hidden', 'headless'].map((asker, index) => ask(`r${index}`, asker));
      const taps = [];
      for (const [what, index, phone] of steps) {
        if (what === 'desk') core.requests.end(`r${index}`, 'desk');
        else if (what === 'receipt') hooks[index].printed();
        else if (what === 'wait') vi.advanceTimersByTime(30_000);
        else if (what === 'away') await core.settings.set({ away: phone === 1 });
        else
          taps.push([index, what, core.requests.decide(`r${index}`, { action: what }, { id: `p${phone}`, name: 'P' })]);
      }
      for (const hook of hooks) hook.printed();
      core.requests.handBackAll();

      expect(audit.map(({ requestId }) => requestId).sort()).toEqual(['r0', 'r1', 'r2']);
      for (const [index, { outputs }] of hooks.entries()) {
        const { result } = core.requests.outcome(`r${index}`);
        expect(outputs).toEqual({ allowed: ['allow'], denied: ['deny'] }[result] ?? []);
      }
      for (const [index, action, tap] of taps) {
        if ((await tap).accepted) expect(hooks[index].outputs).toEqual(action === 'terminal' ? [] : [action]);
      }
    }),
  );
});

test('of identical prompts, each call that moves on closes exactly one', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('phone', 'desk'), { minLength: 1, maxLength: 6 }), (answers) => {
      const ledger = new CallLedger();
      const open = new Set(answers.map((_, order) => `p${order}`));
      for (const id of open) ledger.asked({ id, key: 'same', at: 1 });
      for (const [call, where] of answers.entries()) {
        const tapped = where === 'phone' && [...open].at(-1);
        if (open.delete(tapped)) ledger.closed(tapped);
        for (const _sign of ['started', 'result']) open.delete(ledger.settled(`call${call}`, 'same', 2));
        expect(open.size).toBe(answers.length - call - 1);
      }
    }),
  );
});

test('JSON is read as JSON.parse reads it, up to 64 levels', () => {
  fc.assert(fc.property(fc.json(), (text) => void expect(parseJson(text)).toEqual(JSON.parse(text))));
  const nested = (levels) => `${'['.repeat(levels)}"\\\\", "\\"[[["${']'.repeat(levels)}`;
  expect(parseJson(nested(64)).flat(64)).toEqual(['\\', '"[[[']);
  expect(() => parseJson(nested(65))).toThrow('deeper than 64');
});
