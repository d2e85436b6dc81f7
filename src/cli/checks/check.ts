import type { DaemonStatus } from '../../protocol/desk.ts';
import type { Finding } from '../../protocol/health.ts';
import type { Paths } from '../../system/paths.ts';

/** It goes under its check's name unless it has one of its own. */
export type Verdict = Omit<Finding, 'check'> & { check?: string };

export interface Patient {
  paths: Paths;
  /** Undefined while no daemon answers. Checks that need one then say nothing. */
  daemon: DaemonStatus | undefined;
}

export type Check = (patient: Patient) => Verdict[] | Promise<Verdict[]>;

export const ok = (text: string): Verdict => ({ result: 'ok', text });
export const note = (text: string, fix: string): Verdict => ({ result: 'note', text, fix });
export const problem = (text: string, fix?: string): Verdict => ({ result: 'problem', text, fix });
