import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';
import { FarhandError } from '../protocol/errors.ts';

const LOCK = { staleMs: 2000, everyMs: 20, tries: 400 } as const;

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

const BUSY = { codes: ['EPERM', 'EBUSY', 'EACCES'], tries: 50, everyMs: 10 };

/** Windows refuses to replace a file while anyone has it open, as hooks and virus scanners do for a moment. */
export function whenFree<Value>(replace: () => Value, platform: string = process.platform): Value {
  for (let tries = 1; ; tries++) {
    try {
      return replace();
    } catch (error) {
      if (platform !== 'win32' || tries === BUSY.tries || !BUSY.codes.includes(errorCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, BUSY.everyMs);
    }
  }
}

/** Replaces a file in one step, readable by its owner alone. One that is right already needs no room on the disk. */
export function writePrivate(path: string, data: string | Buffer): void {
  makePrivateFolder(dirname(path));
  if (readIfThere(path)?.equals(Buffer.from(data))) return;
  whenFree(() => writeFileAtomic.sync(path, data, { mode: 0o600 }));
}

/** A file's bytes, or undefined where there is no such file. Any other failure throws. */
export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

async function lock(path: string): Promise<() => Promise<void>> {
  for (let tries = 1; ; tries++) {
    try {
      makePrivateFolder(dirname(path));
      // By default, a holder that stalled for long enough to lose its lock would crash.
      return await lockfile.lock(path, { realpath: false, stale: LOCK.staleMs, onCompromised: () => {} });
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED' || tries === LOCK.tries)
        throw new FarhandError('file', `${path} could not be locked, so nothing changed. ${(error as Error).message}`);
    }
    // A lock from before the clock was set back would not lapse until the clock had caught up.
    const since = statSync(`${path}.lock`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (since > Date.now() + LOCK.staleMs) rmSync(`${path}.lock`, { recursive: true, force: true });
    await delay(LOCK.everyMs);
  }
}

/** Runs `work` while no other Farhand process holds the lock on `path`. A dead holder's lock lapses. */
export async function withLock<Value>(path: string, work: () => Value | Promise<Value>): Promise<Value> {
  const unlock = await lock(path);
  try {
    return await work();
  } finally {
    // The work is done, and a lock that stays behind lapses.
    await unlock().catch(() => {});
  }
}
