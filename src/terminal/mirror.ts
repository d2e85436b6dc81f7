import { setImmediate as breathe } from 'node:timers/promises';
import { Unicode11Addon } from '@xterm/addon-unicode11/lib/addon-unicode11.mjs';
import { type IBuffer, type IBufferCell, Terminal } from '@xterm/headless';
import { SCROLLBACK, type Size } from '../protocol/terminals.ts';
import type { Picture } from './picture.ts';

/** xterm.js packs a cell's whole style into two numbers, which are far quicker to compare than to ask about. */
type Cell = IBufferCell & { fg: number; bg: number };

const ROWS_AT_ONCE = 400;

function colour(base: number, rgb: boolean, palette: boolean, value: number): string | false {
  if (rgb) return `${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  return palette && (value < 16 ? `${base + (value < 8 ? value : value + 52)}` : `${base + 8};5;${value}`);
}

function style(cell: Cell): string {
  const codes = [
    cell.isBold() && 1,
    cell.isDim() && 2,
    cell.isItalic() && 3,
    cell.isUnderline() && 4,
    cell.isInverse() && 7,
    cell.isInvisible() && 8,
    cell.isStrikethrough() && 9,
    colour(30, cell.isFgRGB(), cell.isFgPalette(), cell.getFgColor()),
    colour(40, cell.isBgRGB(), cell.isBgPalette(), cell.getBgColor()),
  ];
  return `\x1b[${['0', ...codes.filter(Boolean)].join(';')}m`;
}

/** Rows with their colours, as `tmux capture-pane -e` would print them. */
async function capture(buffer: IBuffer, from: number, to: number, cols: number, join: boolean): Promise<string[]> {
  const lines: string[] = [];
  const cell = buffer.getNullCell() as Cell;
  let [fg, bg] = [0, 0];
  for (let y = from; y < to; y++) {
    if ((y - from + 1) % ROWS_AT_ONCE === 0) await breathe();
    const row = buffer.getLine(y);
    let [text, gap] = ['', 0];
    for (let x = 0; x < cols && row?.getCell(x, cell); x += cell.getWidth() || 1) {
      const characters = cell.getChars();
      if (!characters && !cell.bg) {
        gap++;
        continue;
      }
      if (gap) text += (fg || bg ? '\x1b[0m' : '') + ' '.repeat(gap);
      if (gap) [gap, fg, bg] = [0, 0, 0];
      if (cell.fg !== fg || cell.bg !== bg) text += style(cell);
      ({ fg, bg } = cell);
      text += characters || ' ';
    }
    if (join && y + 1 < to && buffer.getLine(y + 1)?.isWrapped) text += ' '.repeat(gap);
    if (join && y > from && row?.isWrapped) lines[lines.length - 1] += text;
    else lines.push(text);
  }
  return lines;
}

/** A copy of a PTY's screen, which also answers its program's queries. Everything happens to it in the order asked. */
export class Mirror {
  readonly #terminal: Terminal;
  #queue: Promise<unknown> = Promise.resolve();
  #batch?: string[];

  constructor(size: Size, answer: (reply: string) => void) {
    this.#terminal = new Terminal({ ...size, scrollback: SCROLLBACK, allowProposedApi: true, logLevel: 'off' });
    this.#terminal.loadAddon(new Unicode11Addon());
    this.#terminal.unicode.activeVersion = '11';
    this.#terminal.onData(answer);
  }

  /** Resolves once the text is on the screen. */
  write(text: string): Promise<unknown> {
    if (!this.#batch) {
      const batch: string[] = [];
      this.#then(() => {
        if (this.#batch === batch) this.#batch = undefined;
        return new Promise<void>((resolve) => this.#terminal.write(batch.join(''), resolve));
      });
      this.#batch = batch;
    }
    this.#batch.push(text);
    return this.#queue;
  }

  resize({ cols, rows }: Size): void {
    this.#then(() => this.#terminal.resize(cols, rows));
  }

  /** With `join`, a line that wraps is one line. */
  picture(scrollback: number, join: boolean): Promise<Omit<Picture, 'modes'>> {
    return this.#then(async () => {
      const { cols, rows, buffer } = this.#terminal;
      const { normal, active } = buffer;
      const top = normal.baseY;
      return {
        cols,
        rows,
        cursor: { x: active.cursorX, y: active.cursorY },
        parked: { x: normal.cursorX, y: normal.cursorY },
        history: await capture(normal, Math.max(0, top - scrollback), top, cols, join),
        screen: await capture(normal, top, top + rows, cols, join && active.type === 'normal'),
        alternate: active.type === 'alternate' ? await capture(active, 0, rows, cols, join) : undefined,
      };
    });
  }

  #then<Value>(work: () => Value | Promise<Value>): Promise<Value> {
    this.#batch = undefined;
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
