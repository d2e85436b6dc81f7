import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { playedSession } from '../support/hook-caller.js';
import { DAY_MS, pastSession } from '../support/past-sessions.js';
import { http } from '../support/phone.js';
import { BIN, run, started } from '../support/sandbox.js';
import { prompt, reply, toolCall, toolResult } from '../support/transcript.js';
import { median, medianOf, memoryOf, nextMessage, timed } from './measure.js';

const SESSIONS = 2000;
const TURNS = 15;
/** Longer than the indexer stays once it is idle. */
const REST_MS = 10_000;

/** About 200 MB and 60,000 model calls, over 90 days and 40 projects. */
function generate(box) {
  const turn = (n) => [
    prompt(`Task ${n}`),
    toolCall(`t${n}`, 'Read', { file_path: 'a.ts' }),
    toolResult(`t${n}`, 'A line of a file.\n'.repeat(300)),
    reply('Done.'),
  ];
  for (let n = 0; n < SESSIONS; n++) {
    const entries = Array.from({ length: TURNS }, (_, index) => turn(index)).flat();
    pastSession(box, entries, { project: `project-${n % 40}`, at: Date.now() - (n / SESSIONS) * 90 * DAY_MS });
  }
}

const startTime = (box) =>
  medianOf(5, async () => {
    await box.farhand('stop');
    const done = once(spawn(process.execPath, [BIN, 'start'], { env: box.env, stdio: 'ignore' }), 'exit');
    const ms = await timed(async () => {
      while (!(await http(box.url).catch(() => false))) await delay(2);
    });
    await done;
    return ms;
  });

/** From a hook's start to its printed answer, with a phone that allows at once. */
async function approvalTime(box, phone, goOn) {
  const [live, session, times] = [await phone.live(), playedSession(box), []];
  while (goOn(times.length)) {
    const approve = async () => {
      const opened = nextMessage(live, ({ type }) => type === 'request.opened');
      const hook = session.ask('Bash', { command: `make ${times.length}` });
      await phone.decide((await opened).message.request, { action: 'allow' });
      await hook.done;
    };
    times.push(await timed(approve));
  }
  return median(times);
}

export default async function (row) {
  const box = await started();
  const phone = await box.pair();
  const bareStart = await startTime(box);
  const bareApproval = await approvalTime(box, phone, (done) => done < 21);
  await delay(REST_MS);
  const bareMemory = memoryOf(box.pid());

  await box.farhand('stop');
  generate(box);
  await run('sync', [], {});
  rmSync(join(box.data, 'history-cache.json'), { force: true });
  row('Start → serving, 2,000 sessions not indexed', await startTime(box), 'ms', 300, ['none', bareStart]);

  await approvalTime(box, phone, (done) => done < 5);
  let indexing = true;
  const indexed = timed(async () => {
    while (indexing) ({ indexing } = await phone.get('/api/history'));
  });
  row('Approval while indexing', await approvalTime(box, phone, () => indexing), 'ms', undefined, [
    'not indexing',
    bareApproval,
  ]);
  row('Indexing 2,000 sessions, 200 MB', await indexed, 'ms');

  const list = (limit) =>
    timed(async () => {
      const { total, sessions } = await phone.get(`/api/history?limit=${limit}`);
      if (total !== SESSIONS || sessions.length !== limit)
        throw new Error(`${sessions.length} of ${total} were listed`);
    });
  await delay(REST_MS);
  row('Memory after indexing', memoryOf(box.pid()), 'MB', 75, ['no history', bareMemory]);
  const cold = await medianOf(3, (round) => delay(round && REST_MS).then(() => list(50)));
  row('First page of 2,000 sessions, indexer not running', cold, 'ms', 200);
  row('All 2,000 sessions, indexer running', await medianOf(9, () => list(SESSIONS)), 'ms', 200);
  const asking = (path) => medianOf(5, () => timed(() => phone.get(path)));
  row('Usage of 30 days, 20,000 calls', await asking('/api/usage'), 'ms');
  row('Today’s and this month’s spending', await asking('/api/spending'), 'ms');
}
