import { type Dirent, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';

const LARGEST_FILE = 8 * 1024 * 1024;
const MOST_LINKS = 40;

/** A file's text, which is undefined where there is no file, or why it is not shown. */
export type Current = { text: string | undefined; problem?: undefined } | { text?: undefined; problem: string };

/** Windows signs in to a share as soon as it is looked at, which must not happen before the person agrees. */
const isShare = (file: string): boolean => process.platform === 'win32' && /^[\\/]{2}/.test(file);

export function readCurrent(file: string): Current {
  if (isShare(file)) return { problem: 'is on a network share' };
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return { text: undefined };
    if (!stats.isFile()) return { problem: 'is not a regular file' };
    if (stats.size > LARGEST_FILE) return { problem: 'is larger than 8 MB' };
    // Files under /proc report no size, and reading some of them never ends.
    const text = stats.size ? readFileSync(file, 'utf8') : '';
    return text.includes('\0') ? { problem: 'is not UTF-8 text' } : { text };
  } catch (error) {
    return { problem: `could not be read (${(error as NodeJS.ErrnoException).code})` };
  }
}

function attempt(look: (file: string) => string, file: string): string | undefined {
  try {
    return look(file);
  } catch {
    return undefined;
  }
}

/** Where an absolute path leads once links are followed, also when its end or a link's target does not exist yet. */
export function followLinks(file: string): string {
  if (isShare(file) || file.length > 4096) return file;
  let known = file;
  let missing = '';
  for (let links = 0; links < MOST_LINKS && known !== dirname(known); ) {
    const real = attempt(realpathSync.native, known);
    if (real) return join(real, missing);
    const target = attempt(readlinkSync, known);
    if (target) {
      known = resolve(attempt(realpathSync.native, dirname(known)) ?? dirname(known), target);
      links++;
    } else {
      missing = join(basename(known), missing);
      known = dirname(known);
    }
  }
  return join(known, missing);
}

/** Whether a path leads to a file of JSON lines under `folder`. A transcript is named before it is written. */
export function isTranscriptIn(path: string, folder: string): boolean {
  const target = followLinks(resolve(path));
  return target.endsWith('.jsonl') && target.startsWith(followLinks(resolve(folder)) + sep);
}

/** Agents remove folders at any time, and one that cannot be read must not hide the others. */
export function inside(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
