import type { Pane } from '../../core/pane.ts';

const LOOK_EVERY_MS = 1000;
/** The spinner's line. Replies and tool output are indented, or start with a bullet or the prompt's mark. */
const SPINNER = /^[·*✢✳✶✻✽] Compacting conversation/;

/** Tells from the screen that compaction is under way. Only the PreCompact hook says so too, and it clutters the terminal. */
export class CompactionWatch {
  running = false;
  readonly #changed: () => void;
  #lookedAt = -Infinity;
  #pane?: Pane;

  constructor(changed: () => void) {
    this.#changed = changed;
  }

  /** Without a pane there is nothing to see, or nobody to tell. */
  poll(pane: Pane | undefined): void {
    this.#pane = pane;
    if (!pane) this.#set(false);
    else if (performance.now() - this.#lookedAt >= LOOK_EVERY_MS) {
      this.#lookedAt = performance.now();
      pane.screen().then(
        ({ lines }) => this.#set(this.#pane === pane && lines.some((line) => SPINNER.test(line))),
        () => this.#set(false),
      );
    }
  }

  #set(running: boolean): void {
    if (running === this.running) return;
    this.running = running;
    this.#changed();
  }
}
