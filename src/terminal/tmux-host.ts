import { randomUUID } from 'node:crypto';
import type { Pane } from '../core/pane.ts';
import type { Size } from '../protocol/terminals.ts';
import type { Host, HostListener } from './host.ts';
import { OutputFilter } from './output-filter.ts';
import type { Picture } from './picture.ts';
import { rawPasteFlags, type TmuxServer } from './tmux.ts';
import { quote, TmuxControl } from './tmux-control.ts';
import { paneOn } from './tmux-pane.ts';

/** The modes that tmux can tell of, which it knows from before this client came. */
const FLAGS = {
  keypad_cursor_flag: 1,
  wrap_flag: 7,
  cursor_flag: 25,
  mouse_standard_flag: 1000,
  mouse_button_flag: 1002,
  mouse_all_flag: 1003,
  mouse_sgr_flag: 1006,
};
const GEOMETRY =
  'pane_width pane_height cursor_x cursor_y alternate_on history_size scroll_region_upper scroll_region_lower alternate_saved_x alternate_saved_y';

/** A tmux pane, seen and typed into without touching its window, its size or which pane is selected. */
export class TmuxHost implements Host {
  listener?: HostListener;
  exitCode?: number;
  readonly pane: Pane;
  protected readonly control: TmuxControl;
  protected readonly filter = new OutputFilter();
  protected readonly target: string;
  protected size?: Size;
  readonly #pasteFlags: Promise<string>;
  readonly #buffer = `farhand-${randomUUID()}`;
  #sent?: Promise<unknown>;

  /** Attaching by `session` matters: naming the pane would select it at the desk. */
  constructor(server: TmuxServer, session: string, pane: string) {
    this.target = `-t ${pane}`;
    this.pane = paneOn(server, pane);
    this.#pasteFlags = rawPasteFlags(server);
    this.control = new TmuxControl(server, session, {
      output: (from, bytes) => from === pane && this.heard(this.filter.push(bytes)),
      changed: () => void this.review().catch(() => this.finish(0)),
      closed: () => this.finish(0),
    });
  }

  write(input: Buffer): void {
    // An argument cannot hold a NUL, which is Ctrl-Space.
    const pieces = input.toString('latin1').match(/\0|[^\0]+/g) ?? [];
    this.#send((flags) =>
      pieces.flatMap((piece) =>
        piece === '\0' ? `send-keys -H ${this.target} 0` : this.#pasting(Buffer.from(piece, 'latin1'), flags),
      ),
    );
  }

  paste(text: string): void {
    this.#send((flags) => (text ? this.#pasting(text, `${flags}p`) : []));
  }

  async picture(scrollback: number, mark?: () => void): Promise<Picture> {
    const capture = `capture-pane -p -e -J ${this.target}`;
    let modes = {};
    const [[facts = ''] = [], front = [], behind = [], history = []] = await this.control.run(
      [
        this.asking([...GEOMETRY.split(' '), ...Object.keys(FLAGS)]),
        capture,
        `capture-pane -p -e -a -q ${this.target}`,
        ...(scrollback ? [`${capture} -S -${scrollback} -E -1`] : []),
      ],
      () => {
        modes = { ...this.filter.modes };
        mark?.();
      },
    );
    const [cols = 0, rows = 0, x = 0, y = 0, alternate, kept, top = 0, bottom = 0, parkedX = 0, parkedY = 0, ...flags] =
      facts.split(',').map(Number);
    const known = new OutputFilter();
    known.modes = modes;
    known.push(
      Object.values(FLAGS)
        .map((mode, index) => `\x1b[?${mode}${flags[index] ? 'h' : 'l'}`)
        .join(''),
    );
    known.push(top || bottom < rows - 1 ? `\x1b[${top + 1};${bottom + 1}r` : '\x1b[r');
    return {
      cols,
      rows,
      cursor: { x, y },
      parked: alternate && parkedY < behind.length ? { x: parkedX, y: parkedY } : undefined,
      modes: known.modes,
      history: kept ? history : [],
      screen: alternate ? behind : front,
      alternate: alternate ? front : undefined,
    };
  }

  async close(): Promise<void> {
    await this.#sent;
    this.control.close();
  }

  protected heard(text: string): void {
    this.listener?.output(text);
  }

  protected asking(names: string[]): string {
    return `display-message -p ${this.target} ${quote(names.map((name) => `#{${name}}`).join(','))}`;
  }

  protected async ask(...names: string[]): Promise<string[]> {
    const [[reply = ''] = []] = await this.control.run([this.asking(names)]);
    return reply.split(',');
  }

  protected async review(): Promise<void> {
    const [cols, rows] = (await this.ask('pane_width', 'pane_height')).map(Number);
    if (!cols || !rows) return this.finish(0);
    const before = this.size;
    this.size = { cols, rows };
    // Output for the new size may have gone out before this was known.
    if (before && (cols !== before.cols || rows !== before.rows)) this.listener?.redraw();
  }

  protected finish(exitCode: number): void {
    if (this.exitCode !== undefined) return;
    this.exitCode = exitCode;
    this.listener?.exited(exitCode);
  }

  /** Unlike send-keys, a buffer passes copy mode by and is not repeated to synchronised panes. */
  #pasting(data: string | Buffer, flags: string): string[] {
    return [
      `set-buffer -b ${this.#buffer} -- ${quote(data)}`,
      `paste-buffer ${flags} -b ${this.#buffer} ${this.target}`,
    ];
  }

  #send(commands: (flags: string) => string[]): void {
    this.#sent = this.#pasteFlags
      .then(commands)
      .then((list) => (list.length && this.exitCode === undefined ? this.control.run(list) : []))
      // It fails only when the pane has gone, which viewers are told.
      .catch(() => {});
  }
}
