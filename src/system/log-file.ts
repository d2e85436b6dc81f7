import { appendFileSync, renameSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { visibleText } from '../protocol/visible-text.ts';
import { makePrivateFolder } from './files.ts';

const ROTATE_BYTES = 1024 * 1024;

export const olderLog = (path: string): string => `${path}.1`;

/** Adds one entry, keeping the current file and the one before. A log that cannot be written stops nothing. */
export function appendLog(path: string, level: string, message: string): void {
  const text = visibleText(message.slice(0, 4000)).replaceAll('\n', '\n    ');
  try {
    const size = statSync(path, { throwIfNoEntry: false })?.size;
    if (size === undefined) makePrivateFolder(dirname(path));
    else if (size > ROTATE_BYTES) renameSync(path, olderLog(path));
    appendFileSync(path, `${new Date().toISOString()} ${level} ${text}\n`, { mode: 0o600 });
  } catch {}
}
