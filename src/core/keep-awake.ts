import { ownerOf } from '../protocol/machines.ts';
import type { Core } from './core.ts';

/** Starting a program takes a few milliseconds, which must not come between a hook and its card. */
const SETTLE_MS = 1000;

/** Holds off sleep while an agent works or waits. `inhibit` returns the function that lets go. */
export function keepAwake(
  { store, settings, machines, log }: Core,
  inhibit: (failed: (why: string) => void) => () => void,
): void {
  let release: (() => void) | undefined;
  let due = false;
  let complained = false;
  const complain = (why: string): void => {
    if (!complained) log.info(`This computer cannot be kept awake: ${why}`);
    complained = true;
  };
  const settle = (): void => {
    due = false;
    // An offline machine's sessions stay as they were last seen, perhaps for days.
    const busy = store.state.sessions.some(
      ({ id, status }) => (status === 'working' || status === 'waiting') && machines.get(ownerOf(id))?.online !== false,
    );
    // One that fails counts as held, so it is tried once for each stretch of work.
    if (busy && settings.current.keepAwake) release ??= inhibit(complain);
    else {
      release?.();
      release = undefined;
    }
  };
  const soon = (): void => {
    if (!due) setTimeout(settle, SETTLE_MS);
    due = true;
  };
  store.subscribe(({ type }) => /^(session|machine)\./.test(type) && soon());
  settings.onChange(soon);
  soon();
}
