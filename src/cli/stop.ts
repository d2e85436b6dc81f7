import { setTimeout as delay } from 'node:timers/promises';
import { readLaunch } from '../../hooks/run-folder.ts';
import { FarhandError } from '../protocol/errors.ts';
import { daemonAnswers, holdOffRevival, removeLaunch } from '../system/launch-record.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon } from './daemon-client.ts';
import { confirmEnding, fragileTerminals } from './fragile-terminals.ts';

/** Returns whether a daemon was running. With `handover`, held hooks wait for the daemon that follows. */
export async function stopDaemon(handover: boolean): Promise<boolean> {
  const { run } = farhandPaths();
  const launch = readLaunch(run);
  const running = launch !== undefined && (await daemonAnswers(run, launch));
  if (running) {
    if (handover) holdOffRevival(run);
    await callDaemon('POST', '/desk/stop', { handover }).catch((error) => {
      // Its socket accepts calls, so the process with this pid is still the daemon, however stuck.
      if (error instanceof FarhandError && error.code === 'conflict') process.kill(launch.pid, 'SIGKILL');
    });
    for (let tries = 0; tries < 500 && (await daemonAnswers(run, launch)); tries++) await delay(10);
  }
  if (!handover) removeLaunch(run);
  return running;
}

export async function stop({ force }: { force?: boolean }): Promise<void> {
  if (!force) await confirmEnding('Stopping Farhand', await fragileTerminals(), 'farhand stop');
  console.log(
    (await stopDaemon(false))
      ? 'Farhand has stopped. Its hooks do nothing until it starts again.'
      : 'Farhand is not running.',
  );
}
