import type { Duplex } from 'node:stream';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import type { Core } from '../core/core.ts';
import { cleanName } from '../core/devices.ts';
import { FarhandError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { Acting, type Joined, LINK_HEADERS, Standing, staysHere } from '../protocol/link.ts';
import { VIA_HUB } from '../protocol/machines.ts';
import { covers } from '../protocol/roles.ts';
import { baseApp } from './base-app.ts';
import { jsonHeader } from './link-door.ts';
import { addRoutes, type Caller, type Route, route } from './route.ts';

function hubRoutes({ alerts, presence, followHub, record }: Core): Route[] {
  return [
    route({
      method: 'POST',
      url: '/link/standing',
      role: 'watch',
      summary: 'Whether someone at the hub can approve, is away, and gets alerts from it',
      body: Standing,
      handle({ body, caller }) {
        const mayApprove = covers(caller.role, 'approve');
        const away = body.away && mayApprove;
        if (away !== presence.hub.away) record(caller, away ? 'away.on' : 'away.off');
        followHub({ ...body, away, canApprove: body.canApprove && mayApprove });
      },
    }),
    route({
      method: 'POST',
      url: '/link/alerted',
      role: 'watch',
      summary: 'The requests and sessions that the hub has sent an alert for',
      body: z.object({ ids: z.array(z.string()) }),
      handle: ({ body }) => alerts.toldElsewhere(body.ids),
    }),
  ];
}

/** The API that a hub reaches. The hub says who acts, and is believed only up to the role that the desk gave it. */
export async function linkApp(
  core: Core,
  routes: Route[],
  joined: () => Joined | null,
): Promise<(connection: Duplex) => void> {
  const identify = (request: FastifyRequest): Caller => {
    const hub = joined();
    if (!hub) throw new FarhandError('unpaired');
    const acting = jsonHeader(request, LINK_HEADERS.acting, Acting);
    const role = covers(hub.role, acting.role) ? acting.role : hub.role;
    return {
      id: VIA_HUB + cleanName(acting.id),
      name: `${cleanName(acting.name)} via ${new URL(hub.url).host}`,
      role,
      granted: role,
      refusal: (needed) =>
        covers(hub.role, needed)
          ? undefined
          : `That needs the ${needed} role, and ${hub.name} gives the hub ${hub.role}. On ${hub.name}, run \`farhand link role ${needed}\`.`,
    };
  };
  const app = await baseApp(LIMITS.apiBytes, core.log);
  const offered = routes.filter(({ role, url }) => role !== 'desk' && !staysHere(url));
  addRoutes(app, core, [...offered, ...hubRoutes(core)], identify);
  await app.ready();
  return (connection) => void app.server.emit('connection', connection);
}
