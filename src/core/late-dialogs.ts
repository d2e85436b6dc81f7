import { randomUUID } from 'node:crypto';
import type { Core } from './core.ts';
import { terminalNotice } from './requests.ts';
import { pause } from './typing.ts';

const STEADY_MS = 600;
const NOTICE_AFTER_MS = 1500;

/**
 * An agent that has reported in and drawn its prompt can still put a dialog over it. This resolves once the
 * prompt has stood for a moment, and meanwhile shows such a dialog as needing the terminal.
 */
export async function promptSettles({ helms, sessions, requests, store }: Core, sessionId: string): Promise<void> {
  const id = randomUUID();
  let [blocked, since] = [false, Date.now()];
  for (let helm = helms.find(sessionId); helm; helm = helms.find(sessionId)) {
    const prompt = await helm.courier.typist?.look().catch(() => undefined);
    if (blocked !== (prompt?.state === 'other')) [blocked, since] = [!blocked, Date.now()];
    const session = sessions.get(sessionId);
    if (!session || session.status === 'working' || (!blocked && Date.now() - since > STEADY_MS)) break;
    if (
      blocked &&
      Date.now() - since > NOTICE_AFTER_MS &&
      !store.state.requests.some((open) => open.sessionId === sessionId)
    ) {
      requests.open({
        id,
        session,
        ask: terminalNotice('The agent is asking something as it starts.'),
        createdAt: since,
      });
    }
    await pause(blocked ? 200 : 100);
  }
  requests.end(id, 'desk');
}
