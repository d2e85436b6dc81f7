import type { Core } from '../../core/core.ts';
import { DESK } from '../../core/ports.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { type PushStatus, Subscription } from '../../protocol/push.ts';
import { type Route, route } from '../route.ts';

export interface Push {
  status(deviceId: string): Promise<PushStatus>;
  subscribe(deviceId: string, subscription: Subscription): boolean;
  unsubscribe(deviceId: string): void;
}

export function pushRoutes({ record }: Core, push: Push): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/push',
      role: 'watch',
      summary: 'The key to subscribe with, and whether this device is subscribed',
      handle: ({ caller }) => push.status(caller.id),
    }),
    route({
      method: 'PUT',
      url: '/api/push',
      role: 'watch',
      summary: 'Set this device’s push subscription',
      body: Subscription,
      handle({ caller, body }) {
        if (caller.id === DESK.id) throw new FarhandError('invalid', 'Only a paired device can subscribe.');
        if (push.subscribe(caller.id, body)) record(caller, 'push.on');
      },
    }),
    route({
      method: 'DELETE',
      url: '/api/push',
      role: 'watch',
      summary: 'Stop pushes to this device',
      handle({ caller }) {
        push.unsubscribe(caller.id);
        record(caller, 'push.off');
      },
    }),
  ];
}
