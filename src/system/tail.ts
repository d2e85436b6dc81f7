import { type FSWatcher, realpathSync, statSync, watch } from 'node:fs';
import { type Line, linesBackward, linesForward } from './lines.ts';

const CATCH_UP_BYTES = 128 * 1024;

/**
 * Follows a growing file of lines, starting a little before its end. It hears of writes by itself once the
 * file exists; the owner calls `poll` now and then to find the file, and whenever it must be current.
 */
export class Tail {
  readonly path: string;
  readonly #onLines: (lines: Iterable<Line>, catchingUp: boolean) => void;
  #seen?: { ino: number; size: number };
  #offset = 0;
  #polled = false;
  #watcher?: FSWatcher;

  constructor(path: string, onLines: (lines: Iterable<Line>, catchingUp: boolean) => void) {
    this.path = path;
    this.#onLines = onLines;
  }

  poll(): void {
    const stat = statSync(this.path, { throwIfNoEntry: false });
    const seen = this.#seen;
    const firstPoll = !this.#polled;
    this.#polled = true;
    if (!stat || (stat.ino === seen?.ino && stat.size === seen.size)) return;
    const replaced = stat.ino !== seen?.ino || stat.size < seen.size;
    this.#seen = { ino: stat.ino, size: stat.size };
    if (replaced) {
      const [earlier] = linesBackward(this.path, stat.size - CATCH_UP_BYTES);
      this.#offset = earlier?.end ?? 0;
      this.#watch();
    }
    this.#onLines(this.#unread(), replaced && (firstPoll || seen !== undefined));
  }

  close(): void {
    this.#watcher?.close();
  }

  *#unread(): Generator<Line> {
    for (const line of linesForward(this.path, this.#offset)) {
      this.#offset = line.end;
      yield line;
    }
  }

  #watch(): void {
    this.close();
    this.#watcher = watchQuietly(this.path, () => this.poll());
  }
}

/** Watching only makes things quicker. Where it fails, the owner's next poll does the work and meets the error. */
export function watchQuietly(path: string, onChange: (name: string | null) => void): FSWatcher | undefined {
  try {
    // On Windows, Node aborts at the first change under a short name such as RUNNER~1.
    const watcher = watch(realpathSync.native(path), { persistent: false }, (_, name) => {
      try {
        onChange(name);
      } catch {}
    });
    return watcher.on('error', () => watcher.close());
  } catch {
    return undefined;
  }
}
