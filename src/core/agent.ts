import type { Outcome } from '../protocol/requests.ts';
import type { Briefed } from './briefings.ts';
import type { Program } from './program.ts';
import type { TranscriptFormat } from './transcripts.ts';

/** One run of the bridge. */
export interface HookCall {
  /** Made by the bridge, and the same when it asks again. */
  id: string;
  /** When the hook started. Calls can arrive out of order. */
  at: number;
  /** The process that ran the hook. */
  pid?: number;
  env: Record<string, string>;
  payload: unknown;
  /** It found no daemon at the time, and comes from the spool. */
  replayed: boolean;
}

/** The open line to a hook that waits for an answer. */
export interface HookLine {
  /** Sends the hook its output. The bridge returns `receipt` once it has printed that. */
  answer(output: object, receipt?: Outcome | Briefed): void;
  /** Lets the hook go with no decision. */
  release(): void;
  onClose(listener: () => void): void;
}

/** The adapter for one kind of coding agent. */
export interface Agent {
  format: TranscriptFormat;
  program: Program;
  /** The agent's own folders, in which its past sessions are looked for. */
  readonly homes: string[];
  /** Takes a hook call. Returning false, or throwing, releases the line. */
  hook(call: HookCall, line?: HookLine): boolean;
}
