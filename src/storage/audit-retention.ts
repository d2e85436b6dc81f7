import { appendFileSync, renameSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import type { Core } from '../core/core.ts';
import { cautiousNow } from '../system/cautious-clock.ts';
import { whenFree, withLock } from '../system/files.ts';
import { type Line, linesForward } from '../system/lines.ts';
import { paced } from '../system/paced.ts';
import { type AuditFile, appendLines, timeOf } from './audit-file.ts';

const DAY_MS = 86_400_000;
const NEWLINE = Buffer.from('\n');
const BATCH_LINES = 500;

/** The log is in order of time, except where the clock was wrong. */
function hasExpired(path: string, cutoff: number): boolean {
  for (const line of linesForward(path, 0)) if (timeOf(line) <= Date.now()) return timeOf(line) < cutoff;
  return false;
}

/** Removes the entries from before `cutoff`, and returns how many. Lines that it cannot read stay. */
export async function prune(path: string, cutoff: number): Promise<number> {
  if (!hasExpired(path, cutoff)) return 0;
  const copy = `${path}.part`;
  const batch: Buffer[] = [];
  let [end, dropped] = [0, 0];
  const flush = (): void => appendFileSync(copy, Buffer.concat(batch.splice(0)));
  const take = (line: Line): void => {
    end = line.end;
    if (timeOf(line) < cutoff) dropped++;
    else if (batch.push(line.bytes, NEWLINE) > 2 * BATCH_LINES) flush();
  };
  try {
    await writeFile(copy, '', { mode: 0o600 });
    await paced(linesForward(path, 0), take);
    flush();
    const written = await open(copy, 'r+');
    await written.sync().finally(() => written.close());
    // While the old file is open the rename need not free its blocks, which is slow. Windows would refuse the rename.
    const old = process.platform === 'win32' ? undefined : await open(path);
    // The lock holds off the CLI. The daemon's own appends cannot come between these steps, as none of them waits.
    await withLock(path, () => {
      appendLines(path, '');
      for (const line of linesForward(path, end)) take(line);
      flush();
      whenFree(() => renameSync(copy, path));
    }).finally(() => old?.close());
    return dropped;
  } finally {
    await rm(copy, { force: true });
  }
}

/** Applies the retention limit and indexes the log: just after start-up, when the limit changes, and four times a day. */
export function tendAuditLog({ path, index }: AuditFile, { settings, log }: Core): void {
  let days = settings.current.audit.keepDays;
  let queue = Promise.resolve();
  const tend = (): void => {
    queue = queue
      .then(async () => {
        await index.warm();
        const dropped = days && (await prune(path, cautiousNow() - days * DAY_MS));
        if (dropped) log.info(`Removed ${dropped} audit entries older than ${days} days`);
        await index.warm();
      })
      .catch((error) => log.error('The audit log could not be tidied', error));
  };
  setTimeout(tend, 100);
  setInterval(tend, DAY_MS / 4);
  settings.onChange(() => {
    if (days === settings.current.audit.keepDays) return;
    days = settings.current.audit.keepDays;
    tend();
  });
}
