import * as z from 'zod';
import type { Feeds } from '../../core/feeds.ts';
import { type Route, route } from '../route.ts';
import { sendJson } from '../sockets.ts';

const Which = z.object({ subagent: z.string().optional() });

export function feedRoutes(feeds: Feeds): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/sessions/:id/feed',
      role: 'watch',
      summary: 'The newest page of a session’s or sub-agent’s feed, with a cursor to older ones',
      query: Which.extend({ before: z.string().optional(), cursor: z.string().optional() }),
      handle: ({ params, query }) =>
        feeds.page({ sessionId: params.id, subagentId: query.subagent }, query.before ?? query.cursor),
    }),
    route({
      method: 'GET',
      url: '/api/sessions/:id/feed/:item',
      role: 'watch',
      summary: 'All of one feed entry',
      query: Which,
      handle: ({ params, query }) => feeds.detail({ sessionId: params.id, subagentId: query.subagent }, params.item),
    }),
    route({
      method: 'SOCKET',
      url: '/api/sessions/:id/live',
      role: 'watch',
      summary: 'The newest page of a feed, then each new entry and what the session is doing',
      query: Which,
      handle({ params, query, socket }) {
        const stop = feeds.follow({ sessionId: params.id, subagentId: query.subagent }, (message) =>
          sendJson(socket, message),
        );
        socket.on('close', stop);
      },
    }),
  ];
}
