/** `npm run soak`, or with `-- --mode short` the form that CI runs. FARHAND_TEST_SEED picks other stories. */
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { isGone, ROOT, started } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { PATIENCE_MS, restlessPhone } from './restless-phone.js';
import { faultsOf, plans, play } from './story.js';

const SIZE =
  import.meta.env.MODE === 'short'
    ? { sessions: 20, phones: 4, requests: 500, kills: 6, minutes: 5 }
    : { sessions: 100, phones: 10, requests: 10_000, kills: 50, minutes: 60 };
/** More hooks starting at once would only measure how Node shares the cores. */
const STARTING_AT_ONCE = 4;
const STALL_MS = 1000;
const MOST_GROWTH_BYTES = 1.5 * 2 ** 20;
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;

async function weigh(box) {
  const path = join(box.home, 'weight.json');
  rmSync(path, { force: true });
  process.kill(box.pid(), 'SIGUSR2');
  await until(() => existsSync(path));
  return JSON.parse(readFileSync(path, 'utf8'));
}

test(
  `${SIZE.requests} requests from ${SIZE.sessions} sessions to ${SIZE.phones} phones, through ${SIZE.kills} kills`,
  async () => {
    const box = await started({ env: { NODE_OPTIONS: `--expose-gc --require "${ROOT}test/soak/weigh.cjs"` } });
    const phones = [];
    while (phones.length < SIZE.phones) phones.push(await restlessPhone(box, `Phone ${phones.length + 1}`));
    const idle = Array.from({ length: SIZE.sessions }, () => playedSession(box));
    const waiting = plans(SIZE.requests, SIZE.phones);
    const stories = [];
    let kills = 0;

    async function playNext(share) {
      const batch = waiting.splice(0, SIZE.requests * share);
      const playing = [];
      const starter = async () => {
        for (let plan = batch.shift(); plan; plan = batch.shift()) {
          const session = await until(() => idle.shift(), 'an idle session', PATIENCE_MS);
          const finish = (story) => stories.push(story) + idle.push(session);
          await new Promise((shown) => playing.push(play(plan, session, phones, shown).then(finish)));
        }
      };
      await Promise.all(Array.from({ length: STARTING_AT_ONCE }, starter));
      await Promise.all(playing);
    }

    /** Nothing but the hooks brings the daemon back. */
    async function killAgainAndAgain(requests) {
      for (const from = stories.length; kills < SIZE.kills; kills++) {
        const due = from + (kills * requests) / SIZE.kills;
        await until(() => stories.length > due && !isGone(box.pid()), 'the next kill', 5 * PATIENCE_MS);
        await delay(stories.at(-1).thinkMs / 10);
        await box.crash();
        // And once it is back, a stall that outlasts a bridge's wait for its receipt to be taken.
        const seen = stories.length;
        await until(() => stories.length > seen + 15 && !isGone(box.pid()), 'a revival', PATIENCE_MS);
        process.kill(box.pid(), 'SIGSTOP');
        await delay(STALL_MS);
        process.kill(box.pid(), 'SIGCONT');
      }
    }

    async function expectAllWell() {
      const snapshot = async () => (await phones[0].get('/api/snapshot')).state;
      await expect.poll(async () => (await snapshot()).requests).toEqual([]);
      await expect.poll(() => readdirSync(join(box.data, 'run/spool'))).toEqual([]);
      for (const phone of phones) await vi.waitFor(async () => expect(phone.state).toEqual(await snapshot()), 15_000);
      const entries = new Map(stories.map(({ command }) => [command, []]));
      for (const entry of box.audit()) if (entry.type === 'decision') entries.get(entry.summary).push(entry);
      const faulty = stories
        .map((story) => ({ faults: faultsOf(story, entries.get(story.command)), story }))
        .filter(({ faults }) => faults.length)
        .map((found) => JSON.stringify({ ...found, entries: entries.get(found.story.command) }));
      const gaveUp = stories.filter((story) => story.gaveUp).length;
      const decided = stories.filter(({ ended }) => ended.stdout).length;
      console.log(`${stories.length} requests, ${decided} decisions, ${kills} kills, ${gaveUp} hooks gave up`);
      expect.soft(faulty).toEqual([]);
      expect.soft(gaveUp).toBeLessThanOrEqual(stories.length / 100);
    }

    // The first stretch fills what the daemon remembers on purpose, and the second must add nothing.
    await playNext(0.2);
    await expectAllWell();
    const before = await weigh(box);
    await playNext(0.2);
    await expectAllWell();
    const after = await weigh(box);
    for (const { heapUsed, rss, open } of [before, after])
      console.log(`Heap ${megabytes(heapUsed)}, resident ${megabytes(rss)}, ${open} open handles`);
    expect.soft(after.heapUsed + after.external - before.heapUsed - before.external).toBeLessThan(MOST_GROWTH_BYTES);
    expect.soft(after.open).toBeLessThan(before.open + 10);

    await Promise.all([playNext(0.6), killAgainAndAgain(SIZE.requests * 0.5)]);
    await expectAllWell();
    expect(stories).toHaveLength(SIZE.requests);
    expect(await box.farhand('logs', '-n', '1000')).not.toMatch(/^\S+ error /m);
  },
  SIZE.minutes * 60_000,
);
