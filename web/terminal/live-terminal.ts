import { signal } from '@preact/signals';
import type { Terminal as Xterm } from '@xterm/xterm';
import { CLOSE, HEARTBEAT_MS } from '../../src/protocol/live.ts';
import type { TerminalMessage } from '../../src/protocol/terminal-messages.ts';
import { SCROLLBACK, SIZE_LIMITS, type Size, type Terminal, type TerminalEvent } from '../../src/protocol/terminals.ts';
import { stored } from '../composer/stored.ts';
import { LastingSocket } from '../connection/lasting-socket.ts';
import { openEmulator } from './emulator.ts';
import { fullerView } from './glance.ts';
import { type Held, withHeld } from './keys.ts';
import { scrollByTouch } from './touch-scroll.ts';

export const TEXT_SIZES = { least: 6, most: 22 } as const;
export const textSize = stored('terminal-text', 12);
/** Whether a terminal that is too wide gets smaller text, rather than being panned. */
export const shrink = stored('terminal-shrink', false);

const ACK_BYTES = 16 * 1024;
const PASTE_CHARACTERS = 100_000;

export type Link =
  { state: 'connecting' | 'live' | 'lost' } | { state: 'ended'; exitCode: number } | { state: 'refused'; why: string };

/** One terminal on the page, kept in step with the daemon. A tile only watches, and has no say in the size. */
export class LiveTerminal {
  readonly terminal = signal<Terminal>();
  readonly link = signal<Link>({ state: 'connecting' });
  readonly held = signal<Held>({});
  readonly xterm: Xterm;
  readonly #frame: HTMLElement;
  readonly #tile: boolean;
  readonly #socket: LastingSocket<TerminalEvent | ArrayBuffer>;
  readonly #stop = new AbortController();
  #asked = '';
  /** Bytes of this connection that wait to be drawn, and those drawn but not yet acknowledged. */
  #bytes = { waiting: 0, drawn: 0 };

  constructor(id: string, frame: HTMLElement, tile: boolean) {
    const { xterm, close } = openEmulator(frame, textSize.peek(), tile);
    this.xterm = xterm;
    this.#frame = frame;
    this.#tile = tile;
    const { cols, rows } = this.#room();
    const query = tile ? 'scrollback=0' : `scrollback=${SCROLLBACK}&cols=${cols}&rows=${rows}`;
    this.#socket = new LastingSocket(`terminals/${id}/live?acks=true&${query}`, {
      onMessage: (message) => (message instanceof ArrayBuffer ? this.#draw(message) : this.#hear(message)),
      onLost: () => {
        if (this.link.value.state !== 'ended') this.link.value = { state: 'lost' };
      },
      onClose: ({ code, reason }) => {
        if (code === CLOSE.refused) this.link.value = { state: 'refused', why: reason };
        return code === CLOSE.refused;
      },
    });
    const { signal } = this.#stop;
    const observer = new ResizeObserver(() => this.layOut());
    observer.observe(frame);
    signal.addEventListener('abort', () => [observer.disconnect(), this.#socket.close(), close()]);
    // Leaving gives the size back to whoever else is watching.
    const wake = (): void => (document.hidden ? this.#socket.close() : this.#socket.open());
    document.addEventListener('visibilitychange', wake, { signal });
    addEventListener('online', wake, { signal });
    xterm.onData((data) => this.type(data));
    const onPaste = (event: ClipboardEvent): void => {
      event.preventDefault();
      event.stopPropagation();
      this.paste(event.clipboardData?.getData('text/plain') ?? '');
    };
    frame.addEventListener('paste', onPaste, { capture: true, signal });
    if (!tile) scrollByTouch(frame, xterm, () => this.#cell().height);
    this.#socket.open();
  }

  type(data: string): void {
    // The reports of focus and mouse are not keys, and leave Ctrl and Alt held.
    const report = /^.\[[IO<M]/.test(data);
    this.#send({ type: 'input', data: report ? data : withHeld(data, this.held.value) });
    if (report) return;
    this.held.value = {};
    this.xterm.scrollToBottom();
    this.#showCursor(true);
  }

  /** The daemon brackets it, since only tmux knows whether a program in one of its panes wants that. */
  paste(text: string): void {
    for (const data of text.match(new RegExp(`[^]{1,${PASTE_CHARACTERS}}`, 'gu')) ?? [])
      this.#send({ type: 'input', data, paste: true });
  }

  /** Asks for the size that fits, and makes the best of the one that the terminal has. */
  layOut(): void {
    // A frame that has just left the page has no size, and the program must not be given that.
    if (!this.#frame.clientHeight) return;
    const { xterm } = this;
    const room = this.#room();
    const fitting = Math.floor((textSize.peek() * room.cols * 2) / xterm.cols) / 2;
    const small = this.#tile || shrink.peek();
    xterm.options.fontSize = Math.max(TEXT_SIZES.least, Math.min(textSize.peek(), small ? fitting : Infinity));
    if (!this.#tile && this.#asked !== JSON.stringify(room)) this.#send({ type: 'resize', ...room });
    this.#asked = JSON.stringify(room);
    this.#showCursor(false);
  }

  close(): void {
    this.#stop.abort();
  }

  #send(message: TerminalMessage): void {
    this.#socket.send(message);
  }

  #cell(): { width: number; height: number } {
    const { width = 0, height = 0 } = this.#frame.querySelector('.xterm-screen')?.getBoundingClientRect() ?? {};
    return { width: width / this.xterm.cols || 7, height: height / this.xterm.rows || 14 };
  }

  /** How many cells fit at the chosen text size. */
  #room(): Size {
    const { width, height } = this.#cell();
    const scale = textSize.peek() / (this.xterm.options.fontSize ?? 1);
    const count = (pixels: number, each: number): number =>
      Math.min(SIZE_LIMITS.most, Math.max(SIZE_LIMITS.least, Math.floor(pixels / (each * scale))));
    return { cols: count(this.#frame.clientWidth - 2, width), rows: count(this.#frame.clientHeight, height) };
  }

  #showCursor(sideways: boolean): void {
    const frame = this.#frame;
    const { cursorX, cursorY } = this.xterm.buffer.active;
    const { width, height } = this.#cell();
    const within = (now: number, at: number, margin: number, room: number): number =>
      Math.min(Math.max(now, at + margin - room), at);
    frame.scrollTop = within(frame.scrollTop, cursorY * height, 3 * height, frame.clientHeight);
    if (this.#tile) {
      const { rows, buffer } = this.xterm;
      const filled = Array.from({ length: rows }, (_, y) =>
        Boolean(
          buffer.active
            .getLine(buffer.active.baseY + y)
            ?.translateToString()
            .trim(),
        ),
      );
      const top = fullerView(filled, cursorY, Math.floor(frame.clientHeight / height));
      if (top !== undefined) frame.scrollTop = top * height;
    }
    if (sideways)
      frame.scrollLeft = within(frame.scrollLeft, Math.max(0, cursorX - 4) * width, 10 * width, frame.clientWidth);
  }

  #draw(frame: ArrayBuffer): void {
    const bytes = this.#bytes;
    const { active } = this.xterm.buffer;
    const cursorY = active.cursorY;
    bytes.waiting += frame.byteLength;
    this.xterm.write(new Uint8Array(frame), () => {
      bytes.waiting -= frame.byteLength;
      bytes.drawn += frame.byteLength;
      if (bytes !== this.#bytes || (bytes.waiting && bytes.drawn < ACK_BYTES)) return;
      this.#send({ type: 'ack', bytes: bytes.drawn });
      bytes.drawn = 0;
      if (this.#tile || cursorY !== this.xterm.buffer.active.cursorY) this.#showCursor(false);
    });
  }

  #hear(event: TerminalEvent): void {
    const step = (): void => {
      this.#send({ type: 'ping' });
      this.#socket.expectAnswer();
    };
    this.#socket.answered({ inMs: HEARTBEAT_MS, step });
    if (event.type === 'terminal') {
      this.terminal.value = event.terminal;
      this.#bytes = { waiting: 0, drawn: 0 };
      this.#asked = '';
    } else if (event.type === 'exit') this.link.value = { state: 'ended', exitCode: event.exitCode };
    else if (event.type !== 'pong') {
      if (event.type === 'reset') this.link.value = { state: 'live' };
      // Both wait their turn behind the output that came before.
      this.xterm.write(event.type === 'reset' ? '\x1bc\x1b[?25h' : '', () => {
        if (this.#stop.signal.aborted) return;
        this.xterm.resize(event.cols, event.rows);
        this.layOut();
      });
    }
  }
}
