import type { Size, Terminal, TerminalEvent } from '../protocol/terminals.ts';
import type { Pane } from './pane.ts';

export interface TerminalSpec {
  kind: 'agent' | 'shell';
  title: string;
  cwd: string;
  /** An absolute path and its arguments, which no shell gets to read. */
  command: [string, ...string[]];
  /** The whole environment. It may hold keys, so it never goes on a command line, to a phone or into a log. */
  env: Record<string, string>;
  sessionId?: string;
  size?: { cols: number; rows: number };
}

/** The terminals on this machine. A program started here finds its terminal's id in `FARHAND_TERMINAL`. */
export interface Terminals {
  start(spec: TerminalSpec): Promise<Terminal>;
  /** Ends a terminal's program, waits until it has gone, and runs another in its place. Viewers stay attached. */
  replace(id: string, spec: TerminalSpec): Promise<Terminal>;
  list(): Promise<Terminal[]>;
  pane(id: string): Pane | undefined;
  /** Resolves when the program ends, with its last screen as plain text. */
  exited(id: string): Promise<{ exitCode: number; screen: string }>;
  kill(id: string): Promise<void>;
}

/** Someone who watches a terminal. */
export interface Viewer {
  scrollback: number;
  /** How many bytes it may be behind before output is skipped for it. */
  window: number;
  /** Whether it wants its scrollback again after a skip. A real terminal would show it twice. */
  backfill: boolean;
  /** The size it would like, if it has a say. */
  size?: Size;
  output(bytes: Buffer): void;
  event(event: TerminalEvent): void;
}

export interface Viewing {
  /** The viewer has dealt with this many more bytes. */
  took(bytes: number): void;
  input(data: string | Buffer, paste?: boolean): void;
  resize(size: Size): void;
  close(): void;
}

/** What people do with terminals, beyond starting and ending programs in them. */
export interface TerminalAccess {
  get(id: string): Promise<Terminal>;
  /** Those that Farhand started, leaving the user's tmux unasked. */
  launched(): Promise<Terminal[]>;
  /** A session's shell, which is started if it has none. */
  shell(sessionId: string, size?: Size): Promise<Terminal>;
  input(id: string, data: string, paste?: boolean): Promise<void>;
  resize(id: string, size: Size): Promise<void>;
  /** The last lines of the screen and its scrollback, as plain text. */
  text(id: string, lines: number): Promise<string>;
  watch(id: string, viewer: Viewer): Promise<Viewing>;
}
