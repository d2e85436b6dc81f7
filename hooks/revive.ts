import { rmSync, statSync, writeFileSync } from 'node:fs';
import { type Launch, RUN } from './run-folder.ts';

const ATTEMPT_MS = 3000;

/** Starts the daemon again, unless another bridge is doing so. It gets none of the agent's environment. */
export async function revive(run: string, { daemon, env }: Launch): Promise<void> {
  const marker = `${run}/${RUN.reviving}`;
  const since = statSync(marker, { throwIfNoEntry: false })?.mtimeMs;
  if (since !== undefined && Math.abs(Date.now() - since) > ATTEMPT_MS) rmSync(marker, { force: true });
  try {
    writeFileSync(marker, '', { flag: 'wx' });
  } catch {
    return;
  }
  const { spawn } = await import('node:child_process');
  // The go-between exits at once, so the daemon is no descendant of a hook that the agent may kill.
  spawn(process.execPath, [daemon, '--revive'], { cwd: run, env, detached: true, stdio: 'ignore', windowsHide: true })
    .on('error', () => {})
    .unref();
}
