export interface Terminal {
  id: string;
  /** An agent that Farhand launched, a session's shell, or a pane of the user's own tmux. */
  kind: 'agent' | 'shell' | 'pane';
  title: string;
  cwd: string;
  /** The session that runs in it, or whose shell it is. */
  sessionId?: string;
  /** Whether it outlives the daemon. */
  lasting: boolean;
  /** The command that attaches to it at the desk. */
  attach?: string;
  /** Set once its program has ended. */
  exitCode?: number;
}
