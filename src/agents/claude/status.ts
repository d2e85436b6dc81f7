import type { Report } from '../../core/sessions.ts';

/** What is known of a session's turn. Hooks arrive out of order, so each signal carries its own time. */
export interface Signals {
  ended: boolean;
  /** From the registry, which knows best whether a turn is running, but not how the last one ended. */
  phase?: 'busy' | 'waiting' | 'idle';
  turnAt?: number;
  /** `working` is a turn that has ended while its background work goes on. */
  ending?: { as: 'done' | 'failed' | 'idle' | 'working'; at: number; text?: string; outage?: Report['outage'] };
}

export function statusOf({
  ended,
  phase,
  turnAt,
  ending,
}: Signals): Pick<Report, 'status' | 'statusText' | 'statusAt' | 'outage'> {
  if (ended) return { status: 'ended' };
  if (phase === 'waiting') return { status: 'waiting' };
  if (phase === 'busy')
    return { status: 'working', statusText: ending && ending.at >= (turnAt ?? 0) ? ending.text : undefined };
  if (ending && ending.at >= (turnAt ?? 0))
    return { status: ending.as, statusText: ending.text, statusAt: ending.at, outage: ending.outage };
  return { status: phase === undefined && turnAt !== undefined ? 'working' : 'idle' };
}
