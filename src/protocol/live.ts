import type { Role } from './roles.ts';
import type { Event, State } from './state.ts';

export const PROTOCOL = 1;

/** A visible page repeats its `presence` message this often, and the daemon answers `pong`. */
export const HEARTBEAT_MS = 20_000;

/** WebSocket close codes: pair again, reconnect for a fresh snapshot, try again later, or give up for the reason given. */
export const CLOSE = { revoked: 4401, refresh: 4000, later: 1013, refused: 1008 } as const;

/** The first message on `/api/live`. The page also carries one, so it can draw before any socket opens. */
export interface Snapshot {
  type: 'snapshot';
  protocol: number;
  version: string;
  /** Names the daemon's build; a page from another build should reload. */
  build: string;
  /** The daemon's clock, against which ages and deadlines are shown. */
  now: number;
  /** `role` is what the device may do over this connection, which can be less than it was granted. */
  me: { id: string; role: Role };
  state: State;
}

export type ServerMessage = Snapshot | Event | { type: 'pong' };
