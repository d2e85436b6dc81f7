import { useEffect, useRef, useState } from 'preact/hooks';
import type { HistoryPage } from '../../src/protocol/history.ts';
import type { Marks, Session } from '../../src/protocol/sessions.ts';
import { api } from '../connection/api.ts';
import { chosen, daemon, state } from '../state/store.ts';

const PAGE = 40;
const LARGEST_PAGE = 2000;
const TYPING_MS = 200;

export interface PastSessions {
  /** Undefined until the first answer for this search. */
  page?: HistoryPage;
  problem?: string;
  /** Loads the next page, or tries again after a problem. */
  more(): void;
  /** Shows a change to a session that is not live, of which no event tells. */
  remark(session: Session, marks: Marks): void;
}

/** The last list shown, so that coming back from a session finds it as long as it was. */
let kept: { key: string; page?: HistoryPage; problem?: string } = { key: '' };

export function useHistory(search: string, archived: boolean): PastSessions {
  const key = `${new URLSearchParams({ search, archived: String(archived), machine: chosen.value?.id ?? '' })}`;
  const [, redraw] = useState(kept);
  const latest = useRef({ busy: false });
  const show = (next: typeof kept): void => {
    kept = next;
    redraw(next);
  };
  const current = (): Partial<typeof kept> => (kept.key === key ? kept : {});

  async function load(before: string): Promise<void> {
    const request = { busy: true };
    latest.current = request;
    const limit = before ? PAGE : Math.min(Math.max(PAGE, current().page?.sessions.length ?? 0), LARGEST_PAGE);
    const reply = await api<HistoryPage>('GET', `history?${key}&limit=${limit}&before=${encodeURIComponent(before)}`);
    if (latest.current !== request) return;
    request.busy = false;
    const { page } = current();
    if (!reply.ok) return show({ key, page, problem: reply.message });
    const sessions = [...((before && page?.sessions) || []), ...reply.body.sessions];
    show({ key, page: { ...reply.body, sessions } });
    // The daemon holds each answer back for a moment while it is indexing.
    if (reply.body.indexing) await load('');
  }

  // A session that leaves the live state has to be found in the history instead.
  const liveIds = state.value.sessions.map(({ id }) => id).join();
  useEffect(() => {
    const timer = setTimeout(() => load(''), search ? TYPING_MS : 0);
    return () => {
      clearTimeout(timer);
      latest.current = { busy: false };
    };
  }, [key, liveIds, daemon.value, chosen.value?.online]);

  return {
    ...current(),
    more: () => latest.current.busy || load(current().page?.cursor ?? ''),
    remark({ name: _name, pinned: _pinned, archived: _archived, muted: _muted, ...bare }, marks) {
      const { page } = kept;
      if (!page) return;
      const session = { ...bare, ...marks };
      const others = (list: Session[]): Session[] => list.filter(({ id }) => id !== session.id);
      show({ ...kept, page: { ...page, sessions: [...others(page.sessions), session], pinned: others(page.pinned) } });
    },
  };
}
