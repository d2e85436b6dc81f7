import type { Core } from '../../core/core.ts';
import type { PhoneUrl } from '../../protocol/desk.ts';
import { Device } from '../../protocol/devices.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { type Joined, Joining, type Links } from '../../protocol/link.ts';
import type { Role } from '../../protocol/roles.ts';
import { type Route, route } from '../route.ts';

export interface Uplink {
  readonly joined: Joined | null;
  readonly joining: boolean;
  join(joining: Joining): Promise<void>;
  setRole(role: Role): Promise<void>;
  leave(): void;
}

/** A Farhand is a hub or a hub's machine, never both, which rules out every cycle. */
export function requireUnjoined({ joined, joining }: Uplink): void {
  if (joined) throw new FarhandError('conflict', `That Farhand has joined ${joined.url}. Link other machines there.`);
  if (joining) throw new FarhandError('conflict', 'A Farhand cannot join itself. Run this on the other machine.');
}

export function linkRoutes(
  { store, machines, record }: Core,
  uplink: Uplink,
  listening: () => { urls: PhoneUrl[]; port: number },
): Route[] {
  const links = (): Links => ({ hub: uplink.joined, machines: store.state.machines });
  return [
    route({
      method: 'GET',
      url: '/api/machines',
      role: 'watch',
      summary: 'The machines that are linked to this hub, or the hub that this machine has joined',
      handle: links,
    }),
    route({
      method: 'DELETE',
      url: '/api/machines/:id',
      role: 'control',
      summary: 'Unlink a machine from this hub',
      handle: ({ params, caller }) => record(caller, 'link.remove', { detail: machines.remove(params.id).name }),
    }),
    route({
      method: 'POST',
      url: '/desk/link/invitations',
      role: 'desk',
      summary: 'Make a single-use invitation for another machine',
      handle({ caller }) {
        requireUnjoined(uplink);
        const { urls, port } = listening();
        const base = urls.find(({ kind }) => kind !== 'lan')?.url ?? `http://127.0.0.1:${port}`;
        record(caller, 'link.invite');
        return { url: `${base}/#link=${machines.invite()}` };
      },
    }),
    route({
      method: 'PUT',
      url: '/desk/link',
      role: 'desk',
      summary: 'Join a hub',
      body: Joining,
      async handle({ body, caller }) {
        await uplink.join(body);
        record(caller, 'link.join', { detail: `${uplink.joined?.url}: ${body.role}` });
        return links();
      },
    }),
    route({
      method: 'PATCH',
      url: '/desk/link',
      role: 'desk',
      summary: 'Set the highest role that the hub gets here',
      body: Device.pick({ role: true }),
      async handle({ body: { role }, caller }) {
        await uplink.setRole(role);
        record(caller, 'link.role', { detail: role });
        return links();
      },
    }),
    route({
      method: 'DELETE',
      url: '/desk/link',
      role: 'desk',
      summary: 'Leave the hub',
      handle({ caller }) {
        const detail = uplink.joined?.url;
        uplink.leave();
        record(caller, 'link.leave', { detail });
      },
    }),
  ];
}
