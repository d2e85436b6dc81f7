import { FarhandError } from '../protocol/errors.ts';

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

export function terminate(pid: number | undefined): void {
  if (pid === undefined)
    throw new FarhandError('conflict', 'Farhand does not know this session’s process. End it at the desk.');
  if (isAlive(pid)) process.kill(pid, 'SIGTERM');
}
