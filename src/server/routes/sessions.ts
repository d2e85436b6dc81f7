import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { Marks, Session } from '../../protocol/sessions.ts';
import { type Route, route } from '../route.ts';

export function sessionRoutes({ store, sessions, record }: Core): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/sessions',
      role: 'watch',
      summary: 'The running and recently ended sessions',
      returns: z.object({ sessions: z.array(Session) }),
      handle: () => ({ sessions: store.state.sessions }),
    }),
    route({
      method: 'GET',
      url: '/api/sessions/:id',
      role: 'watch',
      summary: 'One running or past session',
      returns: z.object({ session: Session }),
      handle: async ({ params }) => ({ session: await sessions.find(params.id) }),
    }),
    route({
      method: 'GET',
      url: '/api/sessions/:id/reply',
      role: 'watch',
      summary: 'All of the reply that ended a session’s latest turn',
      returns: z.object({ text: z.string(), at: z.number() }),
      handle: ({ params }) => sessions.reply(params.id),
    }),
    route({
      method: 'PATCH',
      url: '/api/sessions/:id',
      role: 'approve',
      summary: 'Rename, pin, archive or mute a session',
      body: Marks.strict(),
      async handle({ params: { id }, body, caller }) {
        await sessions.find(id);
        const marks = sessions.mark(id, body);
        record(caller, 'session.mark', { sessionId: id, detail: JSON.stringify(body) });
        return { marks };
      },
    }),
  ];
}
