import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { linkedMachine } from '../support/linked.js';
import { isGone, sandbox } from '../support/sandbox.js';

test('the doctor checks a link from both ends, and an offline machine does not keep the hub awake', async () => {
  const hub = await sandbox();
  hub.env.PATH = hub.env.PATH.split(':')
    .filter((folder) => !existsSync(`${folder}/claude`))
    .join(':');
  await hub.farhand('start', '--no-hooks');
  const machine = await linkedMachine(hub, await hub.pair(), { args: ['--name', 'laptop'] });
  expect(await hub.farhand('doctor')).toMatch(/✓ Link +1 linked machine online/);
  expect(await machine.farhand('doctor')).toMatch(/✓ Link +Linked to .* as laptop/);

  const list = `${hub.home}/inhibitors`;
  const awake = () => existsSync(list) && !isGone(Number(readFileSync(list, 'utf8') || process.pid));
  await playedSession(machine).tell('UserPromptSubmit', { prompt: 'Build it' });
  await expect.poll(awake).toBe(true);
  await machine.farhand('stop');
  await expect.poll(awake).toBe(false);
  expect(await hub.farhand('doctor')).toMatch(/· Link +laptop is offline, last seen/);

  await hub.farhand('stop');
  await machine.farhand('start');
  await expect.poll(async () => (await machine.cli('doctor')).stdout).toMatch(/✗ Link +The hub .* cannot be reached/);
});
