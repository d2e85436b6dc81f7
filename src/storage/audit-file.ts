import { closeSync, fstatSync, openSync, readSync, writeFileSync } from 'node:fs';
import { type AuditLog, DESK, type Log } from '../core/ports.ts';
import { AuditEntry } from '../protocol/audit.ts';
import { withLock } from '../system/files.ts';
import { type Line, lineJson, linesBackward } from '../system/lines.ts';
import { SessionIndex } from './audit-index.ts';
import { FORMAT } from './versioned-file.ts';

export const lineOf = (entry: AuditEntry): string => `${JSON.stringify({ version: FORMAT, ...entry })}\n`;

export const entryOf = (line: Line): AuditEntry | undefined => AuditEntry.safeParse(lineJson(line)).data;

/** A line's time, without parsing it; NaN where it has none. Quotes within a JSON string are escaped, so cannot mislead. */
export function timeOf({ bytes }: Line): number {
  const found = bytes.indexOf('"at":');
  return found === -1 ? Number.NaN : Number.parseInt(bytes.toString('latin1', found + 5, found + 22), 10);
}

export function appendLines(path: string, lines: string): void {
  const fd = openSync(path, 'a+', 0o600);
  try {
    // A line torn by a crash or a full disk must not take the next one with it.
    const last = Buffer.from('\n');
    readSync(fd, last, 0, 1, Math.max(0, fstatSync(fd).size - 1));
    writeFileSync(fd, `${last.toString() === '\n' ? '' : '\n'}${lines}`);
  } finally {
    closeSync(fd);
  }
}

/** For what the CLI does without the daemon. The lock keeps the entry out of a file that is about to be replaced. */
export function recordAtDesk(path: string, action: string, detail: string): Promise<void> {
  const append = (): void => appendLines(path, lineOf({ type: 'action', action, at: Date.now(), by: DESK, detail }));
  return withLock(path, append).catch((error: Error) =>
    console.error(`That was done, but could not be put in the audit log. ${error.message}`),
  );
}

export interface AuditFile extends AuditLog {
  path: string;
  index: SessionIndex;
  /** Writes the entries that are waiting, or returns why it cannot. */
  flush(): Error | undefined;
}

/** Entries that cannot be written wait in memory, until a later append or flush gets through. */
export function openAuditLog(path: string, log: Log): AuditFile {
  const unwritten: AuditEntry[] = [];
  const index = new SessionIndex(path);
  function flush(): Error | undefined {
    try {
      for (const waiting of [...unwritten]) {
        appendLines(path, lineOf(waiting));
        unwritten.shift();
      }
    } catch (error) {
      return error as Error;
    }
  }
  return {
    path,
    index,
    flush,
    append(entry) {
      unwritten.push(entry);
      const failure = flush();
      if (failure) log.error(`${path} could not be written; ${unwritten.length} entries are waiting`, failure);
    },
    *newestFirst(sessionId) {
      yield* unwritten.toReversed();
      for (const line of sessionId ? index.newestFirst(sessionId) : linesBackward(path)) {
        const entry = entryOf(line);
        if (entry) yield entry;
      }
    },
  };
}
