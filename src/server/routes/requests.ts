import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { outcomeText } from '../../protocol/outcome-text.ts';
import { Decision, Outcome, Request } from '../../protocol/requests.ts';
import { errorBody } from '../base-app.ts';
import { type Route, route } from '../route.ts';

/** For this long after a start, an unknown request may be one whose hook is about to ask again. */
const RETURN_GRACE_MS = 3000;

function endedBody(outcome: Outcome): object {
  return { ...errorBody(new FarhandError('ended', `${outcomeText(outcome)}, so nothing was changed.`)), outcome };
}

export function requestRoutes({ store, requests, settings, presence, followHub, record }: Core): Route[] {
  const graceEnds = performance.now() + RETURN_GRACE_MS;
  return [
    route({
      method: 'GET',
      url: '/api/requests',
      role: 'watch',
      summary: 'The open requests, oldest first',
      returns: z.object({ requests: z.array(Request) }),
      handle: () => ({ requests: store.state.requests }),
    }),
    route({
      method: 'GET',
      url: '/api/requests/:id',
      role: 'watch',
      summary: 'One open request with all of its content, or 409 with how it ended',
      returns: z.object({ request: Request }),
      handle({ params, reply }) {
        const [request, outcome] = [requests.whole(params.id), requests.outcome(params.id)];
        if (!request && !outcome) throw new FarhandError('not-found', 'There is no such request.');
        return outcome ? reply.code(409).send(endedBody(outcome)) : { request };
      },
    }),
    route({
      method: 'POST',
      url: '/api/requests/:id/decision',
      role: 'approve',
      summary: 'Answer a request: 200 once the agent has the answer, or 409 with how it ended',
      body: Decision,
      returns: z.object({ outcome: Outcome }),
      async handle({ params: { id }, body, caller, reply }) {
        while (performance.now() < graceEnds && !requests.whole(id) && !requests.outcome(id)) await delay(20);
        const { accepted, outcome } = await requests.decide(id, body, caller);
        return accepted ? { outcome } : reply.code(409).send(endedBody(outcome));
      },
    }),
    route({
      method: 'PUT',
      url: '/api/away',
      role: 'approve',
      summary: 'Set the Away switch',
      body: z.strictObject({ away: z.boolean() }),
      async handle({ body: { away }, caller }) {
        await settings.set({ away });
        if (!away) followHub({ ...presence.hub, away });
        record(caller, away ? 'away.on' : 'away.off');
        return { away };
      },
    }),
  ];
}
