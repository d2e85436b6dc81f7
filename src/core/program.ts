import type { Preset } from '../protocol/launch.ts';
import type { Pane } from './pane.ts';

export interface Plan extends Omit<Preset, 'description' | 'profile'> {
  /** The id for a new or forked conversation, where the agent lets its caller choose. */
  sessionId?: string;
  resume?: string;
  fork?: boolean;
}

export interface Started {
  terminalId: string;
  pane: Pane;
  cwd: string;
}

/** How to start one kind of agent. */
export interface Program {
  name: string;
  models: string[];
  /** Whether `sessionId` in a plan is honoured. */
  takesSessionId: boolean;
  /** Its path, or undefined where it is not installed. */
  find(): Promise<string | undefined>;
  args(plan: Plan): string[];
  /** What a list of the agent's own arguments amounts to. */
  read(args: string[]): { skipsPermissions: boolean; resumes?: string };
  /** Variables that an agent sets for its children, and that must not reach a new one. */
  inherited: RegExp;
  /** For an agent that says nothing until it is prompted: looks for its session, and is called until there is one. */
  adopt?(started: Started): Promise<void>;
}
