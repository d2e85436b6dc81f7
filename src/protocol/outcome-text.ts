import type { Outcome, Result } from './requests.ts';

const RESULTS: Record<Result, string> = {
  allowed: 'Allowed',
  denied: 'Denied',
  desk: 'Answered at the desk',
  'handed-back': 'Left to the terminal',
  expired: 'Timed out, left to the terminal',
  withdrawn: 'Withdrawn by the agent',
};

/** How a request ended, in the words that every client uses. */
export function outcomeText({ result, kind, by }: Outcome): string {
  const answered = result === 'allowed' && (kind === 'question' || kind === 'form');
  const text = answered ? 'Answered' : RESULTS[result];
  return by ? `${text} by ${by.name}` : text;
}
