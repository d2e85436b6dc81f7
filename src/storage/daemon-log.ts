import { dirname, join } from 'node:path';
import { maskSecrets } from '../core/mask.ts';
import type { Log } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { linesBackward } from '../system/lines.ts';
import { appendLog, olderLog } from '../system/log-file.ts';

const SHORTEST_SECRET = 6;

function describe(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  return cause instanceof FarhandError ? cause.message : String(cause.stack);
}

/** The daemon's log. Besides whatever looks like a secret, it masks the very values that it is told of. */
export function openLog(path: string): Log {
  const secrets = new Set<string>();
  const mask = (text: string): string =>
    maskSecrets([...secrets].reduce((rest, secret) => rest.replaceAll(secret, '•••'), text));
  return {
    mask,
    conceal: (secret) => void (secret.length >= SHORTEST_SECRET && secrets.add(secret)),
    info: (message) => appendLog(path, 'info', mask(message)),
    error: (message, cause) => appendLog(path, 'error', mask(cause ? `${message}: ${describe(cause)}` : message)),
  };
}

/** Recorded events have a file of their own, so that they never push errors out of the log. */
export const eventLog = (log: string): string => join(dirname(log), 'events.log');

/** The last lines of a log, oldest first. */
export function lastLines(path: string, count: number): string[] {
  const lines: string[] = [];
  for (const file of [path, olderLog(path)]) {
    for (const { bytes } of linesBackward(file)) {
      if (lines.length === count) break;
      lines.push(bytes.toString());
    }
  }
  return lines.reverse();
}
