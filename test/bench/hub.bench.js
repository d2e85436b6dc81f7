import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { build } from 'rolldown';
import { cleanUp, later } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { linkedMachine } from '../support/linked.js';
import { ROOT, started } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { median, memoryOf, nextMessage, timed } from './measure.js';

const ROUNDS = 25;
const [MACHINES, SESSIONS] = [200, 5];

/** One phone is paired with the hub and one with the machine. Both see each card, and they take turns to answer. */
async function approvals(row) {
  const hub = await started();
  const far = await hub.pair();
  const machine = await linkedMachine(hub, far);
  const near = await machine.pair();
  const lives = [await near.live(), await far.live()];
  const session = playedSession(machine);
  const [late, taps] = [[], [[], []]];
  for (let round = 0; round < ROUNDS * 2; round++) {
    const opened = lives.map((live) => nextMessage(live, ({ type }) => type === 'request.opened'));
    const hook = session.ask('Bash', { command: `make ${round}` });
    const cards = await Promise.all(opened);
    late.push(cards[1].at - cards[0].at);
    await delay(100);
    const side = round % 2;
    taps[side].push(await timed(() => [near, far][side].decide(cards[side].message.request, { action: 'allow' })));
    await hook.done;
  }
  const [direct, through] = taps.map(median);
  row('Hub: added to a card', median(late), 'ms');
  row('Hub: added to a tap', through - direct, 'ms', undefined, ['a tap with no hub', direct]);
  row('Hub: added to an approval', median(late) + through - direct, 'ms', 10);
}

async function crowd(row) {
  const hub = await started();
  const phone = await hub.pair();
  await phone.live();
  const idle = memoryOf(hub.pid());
  const file = join(hub.top, 'machines.cjs');
  await build({
    input: join(ROOT, 'test/bench/simulated-machines.js'),
    platform: 'node',
    logLevel: 'silent',
    output: { file, format: 'cjs', codeSplitting: false },
  });
  const child = spawn(process.execPath, [file, MACHINES, SESSIONS], { env: hub.env, stdio: 'inherit' });
  later(() => child.kill());
  const allThere = async () => (await delay(1000).then(phone.sessions)).length === MACHINES * SESSIONS;
  await until(allThere, 'every session', 180_000);
  await delay(20_000);
  const measure = `Hub: peak memory, ${MACHINES} machines × ${SESSIONS} sessions`;
  row(measure, memoryOf(hub.pid(), 'VmHWM'), 'MB', 200, ['with no machine', idle]);
}

export default async function (row) {
  await approvals(row);
  await cleanUp();
  await crowd(row);
}
