import type { Alert } from '../protocol/alerts.ts';

/** An alert on its way to a channel. Sending the same `id` again replaces the earlier one, where a channel can. */
export interface Notice extends Alert {
  /** `path` on the daemon's best address. It carries no credential. */
  url?: string;
  /** An agent is waiting for the person. */
  urgent: boolean;
  /** How many requests are open. */
  badge: number;
  /** The id of a request that may get Allow and Deny buttons: it has no risk flag, and `body` shows all of it. */
  answerable?: string;
}

export interface Channel {
  /** Resolves once the service has taken the notice, and rejects with a `ChannelError` when it has not. */
  send(notice: Notice, signal: AbortSignal): Promise<void>;
  /** Replaces a notice's text without a sound. */
  update?(notice: Notice, signal: AbortSignal): Promise<void>;
  /** Withdraws a notice, or updates it with `resolved`. */
  retract?(notice: Notice, signal: AbortSignal): Promise<void>;
  close?(): void;
}

export class ChannelError extends Error {
  /** How long to wait at least before another try; undefined when another try cannot help. */
  readonly retryAfterMs?: number;

  constructor(message: string, retryAfterMs?: number) {
    super(message);
    this.retryAfterMs = retryAfterMs;
  }
}
