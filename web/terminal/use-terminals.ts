import { useEffect, useState } from 'preact/hooks';
import type { Terminal } from '../../src/protocol/terminals.ts';
import { useReply } from '../connection/use-reply.ts';

const REFRESH_MS = 4000;

/** The terminals on the computer, or on a session's. tmux tells nobody of a new pane, so this asks again and again. */
export function useTerminals(sessionId?: string): { terminals?: Terminal[]; problem?: string; reload(): void } {
  const [round, setRound] = useState(0);
  const query = sessionId ? `?session=${encodeURIComponent(sessionId)}` : '';
  const { body, failure, busy, reload } = useReply<{ terminals: Terminal[] }>(`terminals${query}`, round);
  useEffect(() => {
    const timer = setInterval(() => busy || document.hidden || setRound((last) => last + 1), REFRESH_MS);
    return () => clearInterval(timer);
  }, [busy]);
  return { terminals: body?.terminals, problem: failure?.message, reload };
}

/** The terminal that a session runs in, or last ran in. */
export function terminalOf(id: string, terminals: Terminal[] = []): Terminal | undefined {
  const own = terminals.filter(({ kind, sessionId, guestId }) => (kind === 'shell' ? guestId : sessionId) === id);
  return own.find(({ exitCode }) => exitCode === undefined) ?? own.at(-1);
}
