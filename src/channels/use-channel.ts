import { type Channel, ChannelError } from '../core/channel.ts';
import type { Core } from '../core/core.ts';
import { channelName } from '../protocol/channel-name.ts';

const FAILURES_TO_WARN = 3;

/** Puts a channel in the outbox, with a warning on every phone for as long as its alerts do not get through. */
export function useChannel(core: Core, name: string, channel: Channel | undefined): void {
  const warn = (text?: string): void => core.warn(`channel:${name}`, text);
  let failures = 0;
  let closed = false;
  core.outbox.use(
    name,
    channel && {
      update: channel.update?.bind(channel),
      retract: channel.retract?.bind(channel),
      async send(notice, signal) {
        try {
          await channel.send(notice, signal);
          failures = 0;
          if (!closed) warn();
        } catch (error) {
          const final = error instanceof ChannelError && error.retryAfterMs === undefined;
          const label = channelName(name, core.store.state.devices);
          if (!closed && (++failures >= FAILURES_TO_WARN || final))
            warn(`${label}: alerts are not getting through. ${core.log.mask((error as Error).message)}`);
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
