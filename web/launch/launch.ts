import type { Launched, NewSession } from '../../src/protocol/launch.ts';
import { api } from '../connection/api.ts';
import { toast } from '../ui/toast.tsx';

/** Long enough for git to check out a large worktree. */
const START_MS = 150_000;

/** Starts a session and opens it unless the person has gone elsewhere by then. Resolves with the reason, if it was refused. */
export async function launch(asked: NewSession): Promise<string | undefined> {
  const from = location.hash;
  // The id of a session to resume names its machine, whichever one is in view.
  const reply = await api<Launched>('POST', asked.resume ? 'sessions?machine=' : 'sessions', asked, START_MS);
  if (!reply.ok) return reply.message;
  if (reply.body.forked) toast('This is a copy. Its history shows after your first message.');
  if (location.hash === from) location.hash = `/sessions/${encodeURIComponent(reply.body.id)}`;
}
