import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import type { AuditLog, Log } from '../core/ports.ts';
import { AuditEntry } from '../protocol/audit.ts';
import { lineJson, linesBackward } from '../system/lines.ts';
import { FORMAT } from './versioned-file.ts';

function appendLine(path: string, line: string): void {
  const fd = openSync(path, 'a+', 0o600);
  try {
    // A line torn by a crash or a full disk must not take the next one with it.
    const last = Buffer.from('\n');
    readSync(fd, last, 0, 1, Math.max(0, fstatSync(fd).size - 1));
    writeFileSync(fd, `${last.toString() === '\n' ? '' : '\n'}${line}\n`);
  } finally {
    closeSync(fd);
  }
}

/** Entries that cannot be written wait in memory, and go in with the next one that can. */
export function openAuditLog(path: string, log: Log): AuditLog {
  const unwritten: AuditEntry[] = [];
  return {
    append(entry) {
      unwritten.push(entry);
      try {
        for (; unwritten.length; unwritten.shift())
          appendLine(path, JSON.stringify({ version: FORMAT, ...unwritten[0] }));
      } catch (error) {
        log.error(`${path} could not be written; ${unwritten.length} entries are waiting`, error);
      }
    },
    *newestFirst(mentioning) {
      yield* unwritten.toReversed();
      for (const line of linesBackward(path)) {
        if (mentioning && !line.bytes.includes(mentioning)) continue;
        const entry = AuditEntry.safeParse(lineJson(line));
        if (entry.success) yield entry.data;
      }
    },
  };
}
