import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { revive } from '../../../hooks/revive.ts';
import { readLaunch } from '../../../hooks/run-folder.ts';
import { makePrivateFolder, readIfThere } from '../files.ts';
import { daemonAnswers, removeLaunch } from '../launch-record.ts';
import type { ServiceRecord } from './record.ts';

const LOOK_MS = 1000;
const LONGEST_WAIT_MS = 60_000;

/**
 * What the service runs. It starts the daemon at login, and after that does just what a hook would: it restarts
 * one that has crashed, whoever started it, and leaves alone one that was stopped.
 */
export async function keep(recordFile: string): Promise<void> {
  const file = resolve(recordFile);
  const read = (): ServiceRecord | undefined => JSON.parse(String(readIfThere(file) ?? null)) ?? undefined;
  process.title = 'farhand service';
  process.once('SIGTERM', async () => {
    const run = read()?.run;
    const launch = run ? readLaunch(run) : undefined;
    if (run && launch && (await daemonAnswers(run, launch))) process.kill(launch.pid, 'SIGTERM');
    else if (run) removeLaunch(run);
    process.exit(0);
  });

  let everRan = false;
  let attempts = 0;
  for (let record = read(); record; record = read()) {
    const { run } = record;
    const before = readLaunch(run);
    const answers = await daemonAnswers(run, before);
    // Read again, since a daemon that was stopped just now has removed the record.
    const launch = readLaunch(run);
    everRan ||= answers;
    if (answers || (everRan && !launch)) attempts = 0;
    else {
      // The system runs the launcher again, and that finds the Node which has replaced this one.
      if (!existsSync(process.execPath)) process.exit(1);
      makePrivateFolder(run);
      await revive(run, { address: '', pid: 0, ...record, ...launch });
      attempts++;
    }
    // A new launch record cuts the wait short, so that a stop which follows it is not taken for a failed start.
    const wait = Math.min(LOOK_MS * 2 ** Math.max(0, attempts - 1), LONGEST_WAIT_MS);
    const step = everRan ? LOOK_MS : LOOK_MS / 20;
    const unchanged = (): boolean => existsSync(file) && readLaunch(run)?.pid === launch?.pid;
    for (let waited = 0; waited < wait && unchanged(); waited += step) await delay(step);
  }
}
