import type { Core } from '../../core/core.ts';
import type { DeviceApi } from '../../core/device-api.ts';
import type { Session } from '../../protocol/sessions.ts';
import type { Chat } from './chat.ts';
import type { Memory } from './memory.ts';

/** What each part of a conversation works with. It reads `core`, and acts only through `api`. */
export interface Context {
  core: Core;
  api: DeviceApi;
  chat: Chat;
  memory: Memory;
  deviceId: string;
}

export const sessionOf = ({ core }: Context, id: string): Session | undefined =>
  core.store.state.sessions.find((session) => session.id === id);

export const isAtWork = (session: Session | undefined): boolean =>
  ['working', 'waiting', 'stalled'].includes(session?.status ?? '');

export const sessionUrl = (id: string, rest = ''): string => `/api/sessions/${encodeURIComponent(id)}${rest}`;
