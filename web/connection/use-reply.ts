import { useEffect, useState } from 'preact/hooks';
import { api, type Failure } from './api.ts';

export interface Asked<Body> {
  /** The last answer for this path. It stays while a newer one is fetched, and when that fails. */
  body?: Body;
  failure?: Failure;
  busy: boolean;
  reload(): void;
}

/** Reads a path of the API, and again whenever `version` changes. */
export function useReply<Body>(path: string, version?: unknown): Asked<Body> {
  const [round, setRound] = useState(0);
  const [last, setLast] = useState<{ path: string; body?: Body; failure?: Failure }>({ path });
  const [busy, setBusy] = useState(true);
  useEffect(() => {
    let wanted = true;
    setBusy(true);
    api<Body>('GET', path, undefined, 30_000).then((reply) => {
      if (!wanted) return;
      setBusy(false);
      setLast((old) =>
        reply.ok ? { path, body: reply.body } : { ...(old.path === path && old), path, failure: reply },
      );
    });
    return () => {
      wanted = false;
    };
  }, [path, version, round]);
  return { ...(last.path === path && last), busy, reload: () => setRound(round + 1) };
}
