import { appendFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { decision, jsonLines } from '../support/audit-entries.js';
import { playedSession } from '../support/hook-caller.js';
import { newRepository } from '../support/repository.js';
import { BIN, run, sandbox } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { medianOf, memoryOf, timed } from './measure.js';

const [FILES, ENTRIES, DAY] = [5000, 200_000, 86_400_000];
const typical = (work, runs = 5) => medianOf(runs, () => timed(work));

/** The longest that another call waits while `work` runs. */
async function longestWait(phone, work) {
  let [done, longest] = [false, 0];
  const working = work().finally(() => {
    done = true;
  });
  for (; !done; await delay(2)) longest = Math.max(longest, await timed(() => phone.requests()));
  await working;
  return longest;
}

async function changes(row, box, phone, session) {
  const git = newRepository(box);
  const writeAll = (word) => {
    for (let index = 0; index < FILES; index++)
      box.write(`src/${index % 50}/${index}.ts`, `${`const same = ${index};\n`.repeat(40)}${word}\n`);
  };
  writeAll('before');
  git.commitAll();
  writeAll('after all');
  const url = `/api/sessions/${session.id}/changes`;
  const list = () => phone.get(url);
  if ((await list()).files.filter(({ added }) => added === 1).length !== FILES) throw new Error('Files are missing.');
  const plain = await typical(() => git('status', '--short') + git('diff', '--numstat', 'HEAD'));
  row('List 5,000 changed files', await typical(list), 'ms', undefined, ['git status and git diff --numstat', plain]);
  row('One diff among them', await typical(() => phone.get(`${url}/diff?path=src/7/7.ts`)), 'ms', 200);
  row('Longest wait of another call meanwhile', await medianOf(3, () => longestWait(phone, list)), 'ms', 50);
}

export default async function (row) {
  const box = await sandbox();
  const session = playedSession(box);
  const path = box.write(join(box.data, 'audit.jsonl'), '');
  const first = Date.now() - 100 * DAY;
  const entry = (index) =>
    decision(first + index * 43_000, {
      sessionId: index < 40 ? session.id : `00000000-0000-4000-8000-${String(Math.floor(index / 100)).padStart(12, 0)}`,
      summary: `npm test -- test/checkout-${index}.test.js`,
    });
  for (let at = 0; at < ENTRIES; at += 1000)
    appendFileSync(path, jsonLines(Array.from({ length: 1000 }, (_, index) => entry(at + index))));
  await box.farhand('start');
  await session.tell('SessionStart', { source: 'startup' });
  const phone = await box.pair();
  // V8 gives memory back only after a quiet spell.
  await delay(30_000);
  row('Idle memory with 200,000 audit entries indexed', memoryOf(box.pid()), 'MB', 75);

  const feed = () => phone.get(`/api/sessions/${session.id}/feed`);
  row('Feed page of the oldest session, first call', await timed(feed), 'ms', 100);
  if ((await feed()).entries.length !== 40) throw new Error('Decisions are missing.');
  row('Feed page of the oldest session', await typical(feed), 'ms', 20);
  row('Newest audit page', await typical(() => phone.get('/api/audit')), 'ms', 20);
  const search = () => phone.get('/api/audit?text=absent');
  const grep = await typical(() => run('grep', ['-ci', 'absent', path], {}), 3);
  row('Search all entries', await typical(search, 3), 'ms', 1000, ['grep -i', grep]);
  row('Longest wait of another call meanwhile', await longestWait(phone, search), 'ms', 50);
  const download = async () => {
    const response = await fetch(`${box.url}/api/audit/export?format=csv`, { headers: phone.headers });
    await response.body.pipeTo(new WritableStream());
  };
  row('Longest wait of another call during an export', await longestWait(phone, download), 'ms', 50);
  row('Peak memory so far', memoryOf(box.pid(), 'VmHWM'), 'MB');
  const cli = () => run('sh', ['-c', '"$0" "$1" audit --csv > /dev/null', process.execPath, BIN], { env: box.env });
  row('farhand audit --csv', await timed(cli), 'ms');
  const { size } = statSync(path);
  const prune = async () => {
    await box.farhand('config', 'set', 'audit.keepDays', '90');
    await until(() => statSync(path).size < size);
  };
  row('Longest wait of another call during retention', await longestWait(phone, prune), 'ms', 50);
  await changes(row, box, phone, session);
}
