import { useEffect, useRef, useState } from 'preact/hooks';
import type { Session } from '../../src/protocol/sessions.ts';
import { api, type Failure, type Reply } from '../connection/api.ts';
import { daemon, state } from '../state/store.ts';

/** A running session from the live state, or else a past one from the daemon. No event tells of changes to a past one. */
export function useSession(id: string): { session?: Session; failure?: Failure; reload(): Promise<void> } {
  const live = state.value.sessions.find((session) => session.id === id);
  const [reply, setReply] = useState<Reply<{ session: Session }>>();
  const known = useRef<Session>(undefined);
  known.current = live ?? (reply?.ok ? reply.body.session : known.current);
  async function reload(): Promise<void> {
    setReply(live ? undefined : await api('GET', `sessions/${encodeURIComponent(id)}`));
  }
  useEffect(() => void reload(), [id, !live, daemon.value]);
  return { session: known.current, failure: reply?.ok ? undefined : reply, reload };
}
