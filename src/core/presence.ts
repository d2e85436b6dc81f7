import { NO_HUB } from '../protocol/link.ts';
import { HEARTBEAT_MS } from '../protocol/live.ts';

export interface View {
  requests: string[];
}

/** Where the person is: which phones are looking at what, and when the desk was last used. */
export class Presence {
  deskUsedAt = 0;
  /** What the hub that this machine has joined says, while it is in reach. */
  hub = NO_HUB;
  /** When Farhand last typed at an agent for a phone, which the agent reports as if the desk had. */
  remoteInputAt = 0;
  readonly #views = new Map<object, View & { until: number }>();

  /** An open socket proves nothing on a sleeping phone, so a view lapses unless it is repeated. */
  look(viewer: object, view: View | undefined): void {
    if (view) this.#views.set(viewer, { ...view, until: Date.now() + HEARTBEAT_MS * 1.5 });
    else this.#views.delete(viewer);
  }

  /** Never negative, or a clock that was set back would keep the person at the desk until it had caught up. */
  get msSinceDeskUse(): number {
    return Math.abs(Date.now() - this.deskUsedAt);
  }

  wasRemote(at: number): boolean {
    return at > this.remoteInputAt - 50 && at < this.remoteInputAt + 500;
  }

  views(): View[] {
    return [...this.#views.values()].filter(({ until }) => until > Date.now());
  }

  sees(requestId: string): boolean {
    return this.views().some(({ requests }) => requests.includes(requestId));
  }
}
