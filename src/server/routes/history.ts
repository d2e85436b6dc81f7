import * as z from 'zod';
import type { History } from '../../core/history.ts';
import { HistoryQuery, UsageQuery } from '../../protocol/history.ts';
import { type Route, route } from '../route.ts';
import { sendJson } from '../sockets.ts';

export function historyRoutes(history: History): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/history',
      role: 'watch',
      summary: 'A page of the sessions that have a transcript, the most recently active first',
      query: HistoryQuery,
      handle: ({ query }) => history.page(query),
    }),
    route({
      method: 'GET',
      url: '/api/history/drift',
      role: 'watch',
      summary: 'How many transcript entries are of an unknown type or cannot be parsed',
      handle: () => history.drift(),
    }),
    route({
      method: 'GET',
      url: '/api/usage',
      role: 'watch',
      summary: 'Tokens and estimated cost by day, project and model, and the costliest turns',
      query: UsageQuery,
      handle: ({ query }) => history.usage(query),
    }),
    route({
      method: 'GET',
      url: '/api/spending',
      role: 'watch',
      summary: 'What today, this month and optionally one session have come to',
      query: z.object({ session: z.string().optional() }),
      handle: ({ query }) => history.spending(query.session ? [query.session] : []),
    }),
    route({
      method: 'SOCKET',
      url: '/api/spending/live',
      role: 'watch',
      summary: 'The same at once, and again within seconds of any session’s activity',
      async handle({ socket }) {
        socket.on(
          'close',
          history.onSpending((spending) => sendJson(socket, spending)),
        );
        sendJson(socket, await history.spending());
      },
    }),
  ];
}
