import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { FarhandError } from '../protocol/errors.ts';
import { errorCode, makePrivateFolder, readIfThere, whenFree, withLock, writePrivate } from './files.ts';

const MAX_MEGABYTES = 4;
const BACKUPS_KEPT = 10;
const ATTEMPTS = 5;

/** Undefined stands for no file. */
type Bytes = Buffer | undefined;

const same = (a: Bytes, b: Bytes): boolean => (a && b ? a.equals(b) : a === b);
const refusal = (path: string, why: string): FarhandError =>
  new FarhandError('file', `${path} ${why}. It was left as it is.`);

/** Where `path` leads once every link is followed, whether or not there is a file yet. */
export function realTarget(path: string): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT' || dirname(path) === path) throw explained(path, 'read', error);
    const folder = realTarget(dirname(path));
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realTarget(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
  }
}

/** A name for what Farhand keeps about a file, the same through every link to it. */
export function guestName(path: string): string {
  const target = realTarget(path);
  // Cut, so that the longest name that a file can have leaves room for the rest.
  return `${[...basename(target)].slice(0, 50).join('')}-${createHash('sha256').update(target).digest('hex').slice(0, 12)}`;
}

function explained(path: string, verb: string, error: unknown): unknown {
  const fromSystem = error instanceof Error && !(error instanceof FarhandError) && errorCode(error);
  return fromSystem ? refusal(path, `could not be ${verb} (${error.message})`) : error;
}

export function readGuestBytes(path: string): Bytes {
  try {
    const stats = fs.statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw refusal(path, 'is not a regular file');
    if (stats && stats.size > MAX_MEGABYTES * 2 ** 20) throw refusal(path, `is larger than ${MAX_MEGABYTES} MB`);
    return readIfThere(path);
  } catch (error) {
    throw explained(path, 'read', error);
  }
}

function backUp(folder: string, bytes: Buffer): void {
  makePrivateFolder(folder);
  const names = fs.readdirSync(folder).filter((name) => name.endsWith('.bak'));
  const [newest, ...older] = names.sort().reverse();
  if (newest && same(readIfThere(join(folder, newest)), bytes)) return;
  const number = Number.parseInt(newest ?? '0', 10) + 1;
  writePrivate(join(folder, `${String(number).padStart(6, '0')}.bak`), bytes);
  // The oldest stays for good: it is the file from before Farhand first touched it.
  for (const name of older.slice(BACKUPS_KEPT - 3, -1)) fs.rmSync(join(folder, name));
}

/** False, with nothing changed, if the file no longer holds `before`. */
function replace(path: string, backups: string, before: Bytes, after: Bytes): boolean {
  const target = realTarget(path);
  const stats = fs.statSync(target, { throwIfNoEntry: false });
  // A rename pays no heed to the file's own permissions.
  if (stats && !(stats.mode & 0o222)) throw refusal(path, 'is read-only. Make it writable and try again');
  if (stats) fs.accessSync(target, fs.constants.W_OK);
  if (before) backUp(backups, before);
  makePrivateFolder(dirname(target));
  // A name that could be foreseen could be a planted link.
  const staged = join(dirname(target), `.farhand-${randomUUID()}`);
  try {
    if (after) whenFree(() => writeFileAtomic.sync(staged, after, { mode: stats?.mode ?? 0o600, chown: stats }));
    return whenFree(() => {
      // Other programs do not take Farhand's lock, so this check comes after all the slow steps.
      if (!same(readGuestBytes(path), before)) return false;
      if (after) fs.renameSync(staged, target);
      else fs.rmSync(target);
      return true;
    });
  } finally {
    fs.rmSync(staged, { force: true });
  }
}

/**
 * Replaces another program's file in one step, after a backup, keeping its mode, owner and links to it.
 * `change` runs again if that program wrote meanwhile. Resolves to whether anything was written.
 */
export async function editGuestBytes(path: string, backupsDir: string, change: (b: Bytes) => Bytes): Promise<boolean> {
  const backups = join(backupsDir, guestName(path));
  try {
    return await withLock(backups, () => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const before = readGuestBytes(path);
        const after = change(before);
        if (same(before, after)) return false;
        if (replace(path, backups, before, after)) return true;
      }
      throw refusal(path, 'keeps being changed by another program');
    });
  } catch (error) {
    throw explained(path, 'changed', error);
  }
}
