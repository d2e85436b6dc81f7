/** The daemon's process. It reports to the CLI that started it, where there is one. */
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import type { StartReport } from '../protocol/desk.ts';
import { thisBuild } from '../system/build.ts';
import { writeLauncher } from '../system/launcher.ts';
import { farhandPaths } from '../system/paths.ts';
import { recordPath, writeRecord } from '../system/service/record.ts';

function report(message: StartReport, then: () => void): void {
  if (process.connected) process.send?.(message, then);
  else then();
}

async function main(): Promise<void> {
  // Loading the daemon, or any burst of work, would otherwise grow V8's young generation by up to 32 MB.
  setFlagsFromString('--semi-space-growth-factor=1');
  // Node 24's middle compiler holds 7 MB for little gain here; hot loops still reach the top one.
  setFlagsFromString('--no-maglev');
  const [{ startDaemon }, { openLog }] = await Promise.all([
    import('../daemon.ts'),
    import('../storage/daemon-log.ts'),
  ]);
  const paths = farhandPaths();
  const log = openLog(paths.log);
  process.title = 'farhand';
  // At a file-size limit the write fails, as on a full disk, and the daemon goes on.
  process.on('SIGXFSZ', () => {});
  process.on('unhandledRejection', (error) => log.error('A task failed', error));
  process.on('uncaughtException', (error) => {
    log.error('Crashed', error);
    process.exit(1);
  });
  try {
    const started = await startDaemon(paths, thisBuild(), log);
    if (started) {
      // Both name this build, since the daemon deletes the others.
      writeLauncher(paths, thisBuild());
      if (existsSync(recordPath(paths))) writeRecord(paths);
    }
    report({ ready: true }, () => started || process.exit(0));
  } catch (error) {
    log.error('Could not start', error);
    report({ ready: false, message: (error as Error).message }, () => process.exit(1));
  }
}

if (process.argv[2] === '--revive') {
  spawn(process.execPath, [__filename], { detached: true, stdio: 'ignore', windowsHide: true }).unref();
} else void main();
