import type { Core } from '../../core/core.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { Expose, type ExposeState, MOVE_PATH } from '../../protocol/expose.ts';
import { type Route, route } from '../route.ts';

export interface Exposing {
  state(): ExposeState;
  /** Throws, with what to do, and leaves the previous way in force unless the new one works. */
  use(wanted: Expose): Promise<void>;
}

export function exposeRoutes({ pairing, record }: Core, exposure: Exposing): Route[] {
  return [
    route({
      method: 'GET',
      url: '/desk/expose',
      role: 'desk',
      summary: 'How the daemon is reached over HTTPS',
      handle: () => exposure.state(),
    }),
    route({
      method: 'PUT',
      url: '/desk/expose',
      role: 'desk',
      summary: 'Choose how the daemon is reached over HTTPS',
      body: Expose,
      async handle({ caller, body }) {
        await exposure.use(body);
        record(caller, 'expose.change', { detail: body.mode });
        return exposure.state();
      },
    }),
    route({
      method: 'GET',
      url: MOVE_PATH,
      role: 'watch',
      summary: 'Redirect to the HTTPS address, with a single-use code that signs this device in there',
      handle({ caller, reply }) {
        const { url } = exposure.state();
        if (!url)
          throw new FarhandError('conflict', 'There is no HTTPS address. Run `farhand expose` on your computer.');
        record(caller, 'device.move', { detail: url });
        reply.code(303).header('location', `${url}/#pair=${pairing.passFor(caller.id)}`);
      },
    }),
  ];
}
