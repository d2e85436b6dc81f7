import type { Terminal } from '../protocol/terminals.ts';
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
