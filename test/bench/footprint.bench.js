import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { later } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { installPacked } from '../support/packed.js';
import { http } from '../support/phone.js';
import { BIN, run, sandbox } from '../support/sandbox.js';
import { medianOf, memoryOf, timed } from './measure.js';

export default async function (row) {
  const box = await sandbox();
  const serving = async () => {
    while (!(await http(box.url).catch(() => false))) await delay(2);
  };
  const bareServer = [
    '-e',
    `require('http').createServer((_, response) => response.end()).listen(${box.port}, '127.0.0.1')`,
  ];
  const bareStart = await medianOf(9, async () => {
    const child = spawn(process.execPath, bareServer, { env: box.env });
    const ms = await timed(serving);
    child.kill();
    await once(child, 'exit');
    return ms;
  });
  const start = await medianOf(9, async () => {
    const done = once(spawn(process.execPath, [BIN, 'start'], { env: box.env, stdio: 'ignore' }), 'exit');
    const ms = await timed(serving);
    await done;
    await box.farhand('stop');
    return ms;
  });
  row('Start → serving', start, 'ms', 300, ['a bare Node server', bareStart]);

  const bare = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { env: box.env });
  later(() => bare.kill());
  await box.farhand('start');
  const phone = await box.pair();
  await phone.live();
  await phone.call('GET', '/');
  playedSession(box).ask('Bash', { command: 'make' });
  await phone.decide(await phone.card(), { action: 'allow' });
  row('Memory just after start and first use', memoryOf(box.pid()), 'MB', 75);
  await delay(15_000);
  row('Idle memory, one phone and one session', memoryOf(box.pid()), 'MB', 75, ['bare Node', memoryOf(bare.pid)]);

  const node = (...args) => medianOf(9, () => timed(() => run(process.execPath, args, { env: box.env })));
  const floor = await node('-e', '0');
  for (const command of ['--help', 'status', 'url', 'pair', 'config get'])
    row(`farhand ${command}`, await node(BIN, ...command.split(' ')), 'ms', undefined, ['bare Node', floor]);

  const { folder } = await installPacked(box);
  const { stdout } = await run('du', ['-sk', `${folder}/node_modules`], {});
  row('Installed', Number.parseInt(stdout, 10) / 1024, 'MB', 20);
}
