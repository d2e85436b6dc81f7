import { structuredPatch } from 'diff';
import type { Hunk, Part } from '../protocol/content.ts';

const CONTEXT = 3;
const SEARCH_MS = 100;

const splitLines = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

function signed(sign: string, lines: string[]): string[] {
  const rows = lines.map((line) => sign + (line.endsWith('\n') ? line.slice(0, -1) : line));
  return lines.at(-1)?.endsWith('\n') === false ? [...rows, '\\ No newline at end of file'] : rows;
}

function findHunks(before: string[], after: string[]): Hunk[] {
  const shorter = Math.min(before.length, after.length);
  let head = 0;
  while (head < shorter && before[head] === after[head]) head++;
  let tail = 0;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const skipped = Math.max(0, head - CONTEXT);
  const middle = (lines: string[]): string => lines.slice(skipped, lines.length - tail + CONTEXT).join('');
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  if (!removed.length && !added.length) return [];

  const patch =
    removed.length && added.length
      ? structuredPatch('', '', middle(before), middle(after), '', '', { context: CONTEXT, timeout: SEARCH_MS })
      : undefined;
  if (patch) {
    return patch.hunks.map(({ oldStart, newStart, lines }) => ({
      oldStart: oldStart + skipped,
      newStart: newStart + skipped,
      lines,
    }));
  }
  const lines = signed(' ', before.slice(skipped, head)).concat(
    signed('-', removed),
    signed('+', added),
    signed(' ', before.slice(before.length - tail, before.length - tail + CONTEXT)),
  );
  return [{ oldStart: skipped + 1, newStart: skipped + 1, lines }];
}

/**
 * The whole change to a file; `before` is undefined for a new one. A line keeps its carriage return.
 * When the shortest diff takes too long to find, all between the first and last change is shown as replaced.
 */
export function diffPart(path: string, before: string | undefined, after: string): Extract<Part, { type: 'diff' }> {
  const hunks = findHunks(splitLines(before ?? ''), splitLines(after));
  const count = (sign: string): number =>
    hunks.reduce((sum, hunk) => sum + hunk.lines.filter((line) => line[0] === sign).length, 0);
  const change = before === undefined ? 'create' : 'edit';
  return { type: 'diff', path, change, added: count('+'), removed: count('-'), hunks };
}
