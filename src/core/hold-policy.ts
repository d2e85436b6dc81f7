/** What the desk sees during a hold: the prompt, nothing until the hold ends, or nothing ever. */
export type Asker = 'shown' | 'hidden' | 'headless';

export interface Situation {
  approvals: boolean;
  /** Seconds; 0 for no limit. */
  approvalWait: number;
  away: boolean;
  someoneCanApprove: boolean;
  msSinceDeskUse: number;
}

/** Just inside the hook's own timeout of a day. */
export const LONGEST_HOLD_MS = 86_000_000;
/** A hidden prompt that a phone is looking at gets more time, in steps and up to a limit. */
export const EXTENSION = { stepMs: 20_000, limitMs: 600_000 } as const;
const HIDDEN_HOLD_MS = 45_000;
const AT_DESK_MS = 120_000;

/** How long a request is held from when it was asked. 0 releases it at once. */
export function holdMs(asker: Asker, situation: Situation): number {
  if (!situation.approvals) return 0;
  const wait = situation.approvalWait * 1000 || LONGEST_HOLD_MS;
  if (asker !== 'hidden') return wait;
  if (!situation.someoneCanApprove) return 0;
  if (situation.away) return LONGEST_HOLD_MS;
  return situation.msSinceDeskUse < AT_DESK_MS ? 0 : Math.min(HIDDEN_HOLD_MS, wait);
}
