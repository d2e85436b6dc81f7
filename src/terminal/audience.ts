import type { Viewer, Viewing } from '../core/terminals.ts';
import type { Size } from '../protocol/terminals.ts';
import type { Host, HostListener } from './host.ts';
import { draw } from './picture.ts';

/** A viewer that was skipped gets the screen alone after this long, and its scrollback once it has kept up a while. */
const RESYNC = { screenMs: 40, scrollbackMs: 500 } as const;
const FOCUS_REPORTS = ['\x1b[I', '\x1b[O'];

interface Seat {
  viewer: Viewer;
  state: 'live' | 'skipped' | 'drawing';
  /** Bytes sent and not yet taken, and how many of them are a picture, which does not count as falling behind. */
  owed: number;
  excused: number;
  /** While drawing: the output since the picture was taken. */
  since?: Buffer[];
  stale?: boolean;
  timer?: NodeJS.Timeout;
}

/** The viewers of one terminal. None of them can slow the program or another viewer, or make memory grow. */
export class Audience implements HostListener {
  /** The latest to be active comes last. */
  readonly #seats = new Set<Seat>();
  readonly #host: Host;
  readonly #onExit: (exitCode: number) => void;

  constructor(host: Host, onExit: (exitCode: number) => void = () => {}) {
    this.#host = host;
    this.#onExit = onExit;
    host.listener = this;
  }

  join(viewer: Viewer): Viewing {
    const seat: Seat = { viewer, state: 'skipped', owed: 0, excused: 0 };
    const lead = (): void => {
      if (!this.#seats.delete(seat)) return;
      this.#seats.add(seat);
      if (viewer.size) this.#host.resize?.(viewer.size);
    };
    this.#seats.add(seat);
    lead();
    void this.#draw(seat, viewer.scrollback);
    return {
      took: (bytes) => {
        seat.owed = Math.max(0, seat.owed - bytes);
        seat.excused = Math.max(0, seat.excused - bytes);
        if (seat.state === 'skipped' && !seat.owed) this.#resync(seat);
      },
      input: (data, paste) => {
        if (data.length !== 3 || !FOCUS_REPORTS.includes(String(data))) lead();
        if (paste) this.#host.paste(String(data));
        else this.#host.write(Buffer.from(data));
      },
      resize: (size) => {
        viewer.size = size;
        lead();
      },
      close: () => {
        clearTimeout(seat.timer);
        this.#seats.delete(seat);
        const size = [...this.#seats].findLast((other) => other.viewer.size)?.viewer.size;
        if (size && viewer.size) this.#host.resize?.(size);
      },
    };
  }

  output(text: string): void {
    if (!text || !this.#seats.size) return;
    const bytes = Buffer.from(text);
    for (const seat of this.#seats) {
      if (seat.state === 'live') this.#send(seat, bytes);
      else seat.since?.push(bytes);
    }
  }

  resized(size: Size): void {
    for (const seat of this.#seats) {
      if (seat.state === 'live') seat.viewer.event({ type: 'size', ...size });
      else if (seat.since) seat.stale = true;
    }
  }

  redraw(): void {
    for (const seat of this.#seats) {
      if (seat.state === 'live') this.#skip(seat);
      else if (seat.since) seat.stale = true;
    }
  }

  /** A viewer that is behind hears of it after its next picture. */
  exited(exitCode: number): void {
    for (const { state, viewer } of this.#seats) if (state === 'live') viewer.event({ type: 'exit', exitCode });
    this.#onExit(exitCode);
  }

  #send(seat: Seat, bytes: Buffer): void {
    seat.owed += bytes.length;
    seat.viewer.output(bytes);
    if (seat.owed - seat.excused > seat.viewer.window) this.#skip(seat);
  }

  #skip(seat: Seat): void {
    seat.state = 'skipped';
    clearTimeout(seat.timer);
    if (!seat.owed) this.#resync(seat);
  }

  #resync(seat: Seat): void {
    const { backfill, scrollback } = seat.viewer;
    seat.state = 'drawing';
    seat.timer = setTimeout(async () => {
      const ended = this.#host.exitCode !== undefined;
      await this.#draw(seat, ended && backfill ? scrollback : 0);
      if (!ended && backfill && scrollback && seat.state === 'live')
        seat.timer = setTimeout(() => this.#draw(seat, scrollback), RESYNC.scrollbackMs);
    }, RESYNC.screenMs);
  }

  async #draw(seat: Seat, scrollback: number): Promise<void> {
    if (!this.#seats.has(seat)) return;
    seat.state = 'drawing';
    // It fails only when the terminal has gone, which the exit below tells.
    const picture = await this.#host.picture(scrollback, () => (seat.since = [])).catch(() => undefined);
    const { viewer, since = [], stale } = seat;
    Object.assign(seat, { state: 'live', since: undefined, stale: false });
    if (!this.#seats.has(seat)) return;
    if (picture) {
      const bytes = Buffer.from(draw(picture));
      viewer.event({ type: 'reset', cols: picture.cols, rows: picture.rows });
      seat.excused = seat.owed + bytes.length;
      this.#send(seat, bytes);
    }
    if (stale) return this.#skip(seat);
    if (since.length) this.#send(seat, Buffer.concat(since));
    const { exitCode } = this.#host;
    if (exitCode !== undefined && (seat as Seat).state === 'live') viewer.event({ type: 'exit', exitCode });
  }
}
