import { mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import lockfile from 'proper-lockfile';
import writeFileAtomic from 'write-file-atomic';

export const errorCode = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export function makePrivateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Replaces a file in one step, readable by its owner alone. */
export function writePrivate(path: string, data: string | Buffer): void {
  makePrivateFolder(dirname(path));
  writeFileAtomic.sync(path, data, { mode: 0o600 });
}

/** A file's bytes, or undefined where there is no such file. Any other failure throws. */
export function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}

/** Runs `work` while no other Farhand process holds the lock on `path`. A dead holder's lock lapses. */
export async function withLock<Value>(path: string, work: () => Value | Promise<Value>): Promise<Value> {
  makePrivateFolder(dirname(path));
  const unlock = await lockfile.lock(path, {
    realpath: false,
    stale: 2000,
    retries: { retries: 400, factor: 1, minTimeout: 20 },
  });
  try {
    return await work();
  } finally {
    await unlock();
  }
}
