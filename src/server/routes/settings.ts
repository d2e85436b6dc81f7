import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { DESK } from '../../core/ports.ts';
import { flattenHidingSecrets, HIDDEN, isDeskKey } from '../../protocol/config-keys.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { type Route, route } from '../route.ts';

export function settingsRoutes({ settings, record, outbox, alerts }: Core): Route[] {
  const current = (): object => ({ settings: Object.fromEntries(flattenHidingSecrets(settings.current)) });
  return [
    route({
      method: 'GET',
      url: '/api/settings',
      role: 'watch',
      summary: 'The config as dotted keys, with secrets hidden',
      handle: current,
    }),
    route({
      method: 'PATCH',
      url: '/api/settings',
      role: 'control',
      summary: 'Set dotted keys; null restores a default',
      body: z.record(z.string(), z.unknown()),
      async handle({ body, caller }) {
        const keys = Object.keys(body);
        const deskOnly = caller.id !== DESK.id && keys.find(isDeskKey);
        if (deskOnly)
          throw new FarhandError('role', `Only the desk can change ${deskOnly}, with \`farhand config set\`.`);
        // A form that sends back what it was shown must not overwrite a secret with its placeholder.
        const shown = new Map(flattenHidingSecrets(settings.current));
        const masked = keys.filter((key) => String(body[key]).includes(HIDDEN));
        const edited = masked.find((key) => body[key] !== shown.get(key));
        if (edited) throw new FarhandError('invalid', `${edited} still has "${HIDDEN}" in it. Type the whole value.`);
        const changes = Object.entries(body).filter(([key]) => !masked.includes(key));
        await settings.set(Object.fromEntries(changes.map(([key, value]) => [key, value ?? undefined])));
        record(caller, 'settings.change', { detail: keys.join(', ') });
        return current();
      },
    }),
    route({
      method: 'GET',
      url: '/api/deliveries',
      role: 'watch',
      summary: 'The channels in use, and the latest attempts to reach them',
      handle: () => ({ channels: outbox.channels, deliveries: outbox.deliveries }),
    }),
    route({
      method: 'POST',
      url: '/api/alerts/test',
      role: 'approve',
      summary: 'Send a test alert to one channel or to all',
      body: z.strictObject({ channel: z.string().optional() }),
      handle: async ({ body }) => ({ deliveries: await alerts.test(body.channel) }),
    }),
  ];
}
