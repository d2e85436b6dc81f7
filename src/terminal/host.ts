import type { Pane } from '../core/pane.ts';
import type { TerminalSpec } from '../core/terminals.ts';
import type { Size } from '../protocol/terminals.ts';
import type { Picture } from './picture.ts';

export interface HostListener {
  /** Whole characters and whole escape sequences, with no queries among them. */
  output(text: string): void;
  resized(size: Size): void;
  /** The screen has changed in a way that the output did not tell. */
  redraw(): void;
  exited(exitCode: number): void;
}

/** What holds a terminal's screen and answers its program's queries: tmux, or the daemon itself. */
export interface Host {
  listener?: HostListener;
  readonly exitCode?: number;
  readonly pane: Pane;
  write(input: Buffer): void;
  /** Bracketed, if the program has asked for that. */
  paste(text: string): void;
  /** Missing where the size is not Farhand's to change. */
  resize?(size: Size): void;
  /** Calls `mark` at the point in the output that the picture shows. */
  picture(scrollback: number, mark?: () => void): Promise<Picture>;
  /** Lets go of the terminal. One that Farhand launched is removed. */
  close(): Promise<void>;
}

export interface LaunchedHost extends Host {
  /** Starts a program. One that is still running is ended first, without `exited` being told. */
  run(spec: TerminalSpec): Promise<void>;
  /** Resolves once the program has gone. */
  end(): Promise<void>;
}

const GRACE_MS = 3000;

/** Hangs up on a program, as closing its window would, and kills it if it stays. */
export async function hangUp(signal: (name: NodeJS.Signals) => void, gone: Promise<unknown>): Promise<void> {
  signal('SIGHUP');
  const timer = setTimeout(() => signal('SIGKILL'), GRACE_MS);
  await gone;
  clearTimeout(timer);
}

export function signalGroup(pid: number, name: NodeJS.Signals): void {
  try {
    if (pid > 1) process.kill(-pid, name);
  } catch {
    // It has gone by itself.
  }
}
