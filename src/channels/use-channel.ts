import { type Channel, ChannelError } from '../core/channel.ts';
import type { Core } from '../core/core.ts';

const FAILURES_TO_WARN = 3;

/** Puts a channel in the outbox, with a warning on every phone for as long as its alerts do not get through. */
export function useChannel(core: Core, name: string, channel: Channel | undefined, label = name): void {
  const warn = (text?: string): void => core.warn(`channel:${name}`, text);
  let failures = 0;
  let closed = false;
  core.outbox.use(
    name,
    channel && {
      retract: channel.retract?.bind(channel),
      async send(notice, signal) {
        try {
          await channel.send(notice, signal);
          failures = 0;
          if (!closed) warn();
        } catch (error) {
          const final = error instanceof ChannelError && error.retryAfterMs === undefined;
          if (!closed && (++failures >= FAILURES_TO_WARN || final))
            warn(`Alerts are not reaching ${label}. ${core.log.mask((error as Error).message)}`);
          throw error;
        }
      },
      close() {
        closed = true;
        warn();
        channel.close?.();
      },
    },
  );
}
