import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { later } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { freePort } from '../support/loopback.js';
import { isGone, sandbox, started } from '../support/sandbox.js';
import { expectApproval } from './story.js';

const starts = async (box) => (await box.farhand('logs')).match(/is listening on port/g).length;
const answers = (port) =>
  fetch(`http://127.0.0.1:${port}/api/requests`).then(
    () => true,
    () => false,
  );

test('three first starts at once yield one daemon and one set of hooks', async () => {
  const box = await sandbox();
  await Promise.all([1, 2, 3].map(() => box.farhand('start')));
  expect(await starts(box)).toBe(1);
  expect(await box.farhand('start')).toContain('Hooks are in');
  await expectApproval(box, await box.pair(), 'make');
});

test('starts at once on different ports leave one daemon, on one of them', async () => {
  const box = await sandbox();
  const ports = [box.port, await freePort()];
  const results = await Promise.all(ports.map((port) => box.cli('start', '--port', String(port))));
  const { port } = JSON.parse(await box.farhand('status', '--json'));
  expect(await Promise.all(ports.map(answers))).toEqual(ports.map((each) => each === port));
  expect(results[ports.indexOf(port)]).toMatchObject({ code: 0, stdout: expect.stringContaining(`:${port}`) });
});

test('hooks that revive the daemon while it is being started all reach the same one', async () => {
  const box = await started();
  const phone = await box.pair();
  await box.crash();
  const hooks = [1, 2, 3].map((n) => playedSession(box).ask('Bash', { command: `make ${n}` }));
  await box.farhand('start');
  await expect.poll(phone.requests).toHaveLength(3);
  for (const card of await phone.requests()) await phone.decide(card, { action: 'allow' });
  for (const hook of hooks) expect(await hook.decision()).toEqual({ behavior: 'allow' });
  expect(await starts(box)).toBe(2);
});

test('a daemon whose place another has taken leaves, and its hooks move over', async () => {
  const box = await started();
  const [phone, first, port] = [await box.pair(), box.pid(), await freePort()];
  later(() => isGone(first) || process.kill(first, 'SIGKILL'));
  const hook = playedSession(box).ask('Bash', { command: 'make' });
  const card = await phone.card();
  rmSync(`${box.data}/run/daemon.sock`);
  await box.farhand('start', '--port', String(port));
  await expect.poll(() => isGone(first)).toBe(true);

  await box.farhand('start');
  await phone.card(({ id }) => id === card.id);
  await phone.decide(card, { action: 'allow' });
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
});
