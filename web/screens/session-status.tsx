import type { VNode } from 'preact';
import type { Status } from '../../src/protocol/sessions.ts';
import './session-status.css';

const WORDS: Record<Status, string> = {
  waiting: 'Needs you',
  failed: 'Failed',
  stalled: 'Stalled',
  working: 'Working',
  done: 'Done',
  idle: 'Idle',
  ended: 'Ended',
};

/** Lower for a status that more urgently needs a person. */
export const urgency = (status: Status): number => Object.keys(WORDS).indexOf(status);

export function SessionStatus({ status }: { status: Status }): VNode {
  return (
    <span class="tag status" data-status={status}>
      {WORDS[status]}
    </span>
  );
}
