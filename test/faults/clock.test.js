import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { ROOT, sandbox } from '../support/sandbox.js';
import { decisionsOn, expectApproval, SILENT } from './story.js';

const HOUR = 3_600_000;

async function story() {
  const box = await sandbox({ env: { NODE_OPTIONS: `--require "${ROOT}test/faults/shifted-clock.cjs"` } });
  const shift = (ms) => renameSync(box.write(`${box.home}/clock.part`, String(ms)), `${box.home}/clock`);
  shift(0);
  await box.farhand('start');
  // The bridge needs the same clock.
  const script = `${box.data}/hook.sh`;
  box.write(script, readFileSync(script, 'utf8').replace('unset NODE_OPTIONS', 'unset'));
  return { box, shift, phone: await box.pair('control'), session: playedSession(box) };
}

test('a clock that leaps years ahead decides nothing and expires no records', async () => {
  const { box, shift, phone, session } = await story();
  await expectApproval(box, phone, 'make a', session);
  const hook = session.ask('Bash', { command: 'make b' });
  const card = await phone.card();

  shift(3 * 365 * 24 * HOUR);
  // A change of the limit applies it at once.
  await box.farhand('config', 'set', 'audit.keepDays', '300');
  expect((await phone.decide(card, { action: 'allow' })).status).toBe(200);
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
  await expectApproval(box, phone, 'make c', session);

  shift(0);
  await expectApproval(box, phone, 'make d', session);
  expect(await decisionsOn(box)).toEqual(['make a', 'make b', 'make c', 'make d']);
});

test('after the clock is set back, cards still come and go and statuses still move', async () => {
  const { box, shift, phone, session } = await story();
  const input = { command: 'make' };
  await session.tell('UserPromptSubmit', { prompt: 'Build it' });
  const first = session.ask('Bash', { command: 'make first' });
  await phone.card();
  await session.tell('PostToolUse', { tool_name: 'Bash', tool_input: input, tool_use_id: 'allowed-by-a-rule' });

  shift(-HOUR);
  await phone.decide(await phone.card(), { action: 'allow' });
  expect(await first.decision()).toEqual({ behavior: 'allow' });
  await expectApproval(box, phone, input.command, session);
  await session.tell('StopFailure', { error: 'overloaded' });
  await phone.session('failed');

  const hidden = session.ask('Bash', input, { agent_id: 'a1', agent_type: 'Explore' });
  await phone.card();
  await session.tell('UserPromptSubmit', { prompt: 'I am back at the desk' });
  expect(await hidden.done).toEqual(SILENT);
  await phone.session('working');
  expect(await session.ask('Bash', input, { agent_id: 'a2', agent_type: 'Explore' }).done).toEqual(SILENT);
});

test('a lock that a crash left behind lapses, though the clock now says it is yet to come', async () => {
  const { box, shift, phone } = await story();
  await box.crash();
  mkdirSync(`${box.data}/run/start.lock`);
  shift(-HOUR);
  await box.farhand('start');
  await expectApproval(box, phone, 'make');
});
