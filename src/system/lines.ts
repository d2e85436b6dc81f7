import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { errorCode } from './files.ts';

/** One whole line of a file, without its newline. `end` is where the next one starts. */
export interface Line {
  bytes: Buffer;
  start: number;
  end: number;
}

const CHUNK = 64 * 1024;
const NEWLINE = 10;
/** Longer lines are passed over, so that no file can exhaust memory. */
const LONGEST_LINE = 64 * 1024 * 1024;

function readAt(fd: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(fd, buffer, 0, length, position));
}

/** A missing file has no lines. Opening without blocking keeps a FIFO from hanging the daemon. */
function* withFile(path: string, read: (fd: number, size: number) => Iterable<Line>): Generator<Line> {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return;
    throw error;
  }
  try {
    yield* read(fd, fstatSync(fd).size);
  } finally {
    closeSync(fd);
  }
}

/** The line from `start` up to the newline at `stop`: cut from the chunk in hand, or else read in one piece. */
function* lineAt(fd: number, chunk: Buffer, chunkAt: number, start: number, stop: number): Generator<Line> {
  if (stop - start > LONGEST_LINE) return;
  const inHand = start >= chunkAt && stop <= chunkAt + chunk.length;
  const bytes = inHand ? chunk.subarray(start - chunkAt, stop - chunkAt) : readAt(fd, start, stop - start);
  yield { bytes, start, end: stop + 1 };
}

/** The lines from byte `from` on. A last line with no newline is still being written, and is left out. */
export function linesForward(path: string, from: number): Generator<Line> {
  return withFile(path, function* (fd, size) {
    for (let start = from, at = from; at < size; at += CHUNK) {
      const chunk = readAt(fd, at, Math.min(CHUNK, size - at));
      for (let found = chunk.indexOf(NEWLINE); found !== -1; found = chunk.indexOf(NEWLINE, found + 1)) {
        yield* lineAt(fd, chunk, at, start, at + found);
        start = at + found + 1;
      }
    }
  });
}

/** The whole lines that end by byte `before`, newest first. */
export function linesBackward(path: string, before = Infinity): Generator<Line> {
  return withFile(path, function* (fd, size) {
    let stop: number | undefined;
    for (let top = Math.min(before, size); top > 0; top -= CHUNK) {
      const at = Math.max(0, top - CHUNK);
      const chunk = readAt(fd, at, top - at);
      for (let found = chunk.lastIndexOf(NEWLINE); found !== -1; ) {
        if (stop !== undefined) yield* lineAt(fd, chunk, at, at + found + 1, stop);
        stop = at + found;
        found = found === 0 ? -1 : chunk.lastIndexOf(NEWLINE, found - 1);
      }
      if (at === 0 && stop !== undefined) yield* lineAt(fd, chunk, 0, 0, stop);
    }
  });
}

/** A line's JSON, or undefined for a torn or foreign line. */
export function lineJson({ bytes }: Pick<Line, 'bytes'>): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
