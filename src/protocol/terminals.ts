export interface Terminal {
  id: string;
  /** An agent that Farhand launched, a session's shell, or a pane of the user's own tmux. */
  kind: 'agent' | 'shell' | 'pane';
  title: string;
  cwd: string;
  /** The session that runs in it, or whose shell it is. */
  sessionId?: string;
  /** The session that was started by hand in a shell, and runs there now. */
  guestId?: string;
  /** Whether it outlives the daemon. */
  lasting: boolean;
  /** The command that attaches to it at the desk. */
  attach?: string;
  /** Set once its program has ended. */
  exitCode?: number;
}

export interface Size {
  cols: number;
  rows: number;
}

export const SCROLLBACK = 10_000;
export const SIZE_LIMITS = { least: 2, most: 1000 } as const;

/** What a terminal's socket sends as JSON. Output travels between these, as binary UTF-8 frames. */
export type TerminalEvent =
  | { type: 'terminal'; terminal: Terminal }
  /** Start again from a blank terminal of this size. The next frame draws it. */
  | ({ type: 'reset' } & Size)
  | ({ type: 'size' } & Size)
  | { type: 'exit'; exitCode: number }
  | { type: 'pong' };
