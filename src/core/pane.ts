export interface Screen {
  lines: string[];
  /** The same lines with dim text, such as a placeholder, blanked out. */
  undimmed: string[];
  cursor: { x: number; y: number };
}

/** The terminal that an agent runs in. */
export interface Pane {
  /** Whether this process is the one that would get the pane's input now. */
  runs(pid: number): Promise<boolean>;
  screen(): Promise<Screen>;
  /** Writes bytes as if typed, to this pane alone. */
  write(input: string): Promise<void>;
}

/** The variables of an agent's environment that say which terminal it is in. */
export interface Whereabouts {
  TMUX?: string;
  TMUX_PANE?: string;
  FARHAND_TERMINAL?: string;
}

/** What an agent's screen says of its prompt. With `other`, typed text would go somewhere else, such as a dialog. */
export type PromptLine =
  { state: 'empty' } | { state: 'draft'; text: string } | { state: 'other'; why: string; menu?: boolean };

/** What differs from one kind of agent to the next when it is steered. */
export interface Dialect {
  readPrompt(screen: Screen): PromptLine;
  /** A message as the pieces to paste, such that the prompt takes it as written. */
  pastes(text: string): string[];
  /** Whether a draft is the given text, allowing for how the prompt wraps and abbreviates. */
  shows(draft: string, text: string): boolean;
  keys: { interrupt: string; clearDraft: string; setDraftAside?: string };
  /** Hook outputs: go on after a turn's end with this text, ask before a tool call, refuse it, and refuse it and stop. */
  continueWith(text: string): object;
  askFirst?: object;
  refuse(reason: string): object;
  refuseAndStop?(reason: string): object;
}
