import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { type Line, linesBackward } from '../system/lines.ts';
import { pacer } from '../system/paced.ts';

const FIELD = Buffer.from('"sessionId":"');
const [NEWLINE, QUOTE] = [10, 34];
/** Entries this near each other share a span, which keeps the index small. */
const GAP_BYTES = 32 * 1024;
const STEP_BYTES = 128 * 1024;

/** Where in the audit log each session's entries lie, so that a feed need not read the rest. */
export class SessionIndex {
  readonly #path: string;
  readonly #spans = new Map<string, { start: number; end: number }[]>();
  /** Reused, so that reading a long log at start-up leaves little garbage. */
  #buffer = Buffer.allocUnsafe(STEP_BYTES);
  #inode?: number;
  #end = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** Reads the log in the background. Without this, the first lookup reads it all in one go. */
  async warm(): Promise<void> {
    const due = pacer();
    while (this.#step()) await due();
  }

  *newestFirst(sessionId: string): Generator<Line> {
    while (this.#step());
    const wanted = Buffer.from(sessionId);
    for (const { start, end } of this.#spans.get(sessionId)?.toReversed() ?? []) {
      for (const line of linesBackward(this.#path, end)) {
        if (line.bytes.includes(wanted)) yield line;
        if (line.start <= start) break;
      }
    }
  }

  /** Takes in some new lines, also those of other processes, and says whether there may be more. */
  #step(): boolean {
    const { ino, size = 0 } = statSync(this.#path, { throwIfNoEntry: false }) ?? {};
    if (ino !== this.#inode || size < this.#end) {
      this.#spans.clear();
      [this.#inode, this.#end] = [ino, 0];
    }
    if (size === this.#end) return false;
    const fd = openSync(this.#path, 'r');
    let read: Buffer;
    try {
      read = this.#buffer.subarray(0, readSync(fd, this.#buffer, { position: this.#end }));
    } finally {
      closeSync(fd);
    }
    const lines = read.subarray(0, read.lastIndexOf(NEWLINE) + 1);
    for (let at = lines.indexOf(FIELD); at !== -1; at = lines.indexOf(FIELD, at + 1)) {
      const id = lines.toString('utf8', at + FIELD.length, lines.indexOf(QUOTE, at + FIELD.length));
      const end = this.#end + lines.indexOf(NEWLINE, at) + 1;
      const spans = this.#spans.get(id) ?? [];
      const last = spans.at(-1);
      if (last && end - last.end < GAP_BYTES) last.end = end;
      else spans.push({ start: this.#end + at, end });
      if (!last) this.#spans.set(id, spans);
    }
    this.#end += lines.length;
    const full = read.length === this.#buffer.length;
    if (full && !lines.length) this.#buffer = Buffer.allocUnsafe(2 * read.length);
    return full;
  }
}
