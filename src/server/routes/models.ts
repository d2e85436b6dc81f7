import * as z from 'zod';
import type { Budgets } from '../../core/budgets.ts';
import type { Core } from '../../core/core.ts';
import type { Fallback } from '../../core/fallback.ts';
import { scanForModels } from '../../core/model-scan.ts';
import { Name } from '../../protocol/launch.ts';
import { BaseUrl, ProfileDraft, ProfileName, ProviderKey } from '../../protocol/profiles.ts';
import { validate } from '../../protocol/validate.ts';
import { type Route, route } from '../route.ts';

export function modelRoutes({ profiles, settings, record, log }: Core, fallback: Fallback, budgets: Budgets): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/profiles',
      role: 'watch',
      summary: 'The model profiles, without their keys, and the fallback queue',
      handle: () => profiles.list(),
    }),
    route({
      method: 'PUT',
      url: '/api/profiles/:id',
      role: 'control',
      summary: 'Add or replace a profile. Its key is kept unless one is given or the address changes',
      body: ProfileDraft,
      async handle({ params, body, caller }) {
        if (body.key) log.conceal(body.key);
        await profiles.save(validate(ProfileName, params.id, 'The name'), body);
        record(caller, 'profile.save', { detail: `${params.id} · ${body.baseUrl}` });
        return profiles.list();
      },
    }),
    route({
      method: 'DELETE',
      url: '/api/profiles/:id',
      role: 'control',
      summary: 'Remove a profile, its key and its place in the queue',
      async handle({ params, caller }) {
        await profiles.remove(params.id);
        record(caller, 'profile.remove', { detail: params.id });
      },
    }),
    route({
      method: 'POST',
      url: '/api/profiles/:id/test',
      role: 'control',
      summary: 'Have a profile’s model answer, and read what its provider tells of it',
      handle: ({ params }) => profiles.test(params.id),
    }),
    route({
      method: 'PUT',
      url: '/api/fallback',
      role: 'control',
      summary: 'Set the fallback queue',
      body: z.strictObject({ queue: z.array(Name).max(100) }),
      async handle({ body: { queue }, caller }) {
        await profiles.setQueue(queue);
        record(caller, 'fallback.change', { detail: queue.join(', ') });
      },
    }),
    route({
      method: 'POST',
      url: '/api/models/scan',
      role: 'control',
      summary:
        'List the models at an address, or on the usual loopback ports. `profile` lends its key to its own address',
      body: z.strictObject({ baseUrl: BaseUrl, key: ProviderKey, profile: Name }).partial(),
      handle({ body: { baseUrl, key, profile } }) {
        const saved = profile ? profiles.connection(profile) : undefined;
        const server = !baseUrl || baseUrl === saved?.baseUrl ? saved : { baseUrl };
        return scanForModels(profiles, settings.current.scanPorts, server && { ...server, ...(key && { key }) });
      },
    }),
    route({
      method: 'POST',
      url: '/api/sessions/:id/profile',
      role: 'control',
      summary: 'End a session’s agent, and go on with its conversation on another profile',
      body: z.strictObject({ profile: Name }),
      handle: ({ params, body, caller }) => fallback.switchTo(params.id, body.profile, caller),
    }),
    route({
      method: 'GET',
      url: '/api/budgets',
      role: 'watch',
      summary: 'The limits, and how far the day and the month have come',
      handle: async () => ({ budgets: await budgets.view(), limits: settings.current.budgets }),
    }),
    route({
      method: 'POST',
      url: '/api/budgets/lift',
      role: 'approve',
      summary: 'Lift the pause of the daily and monthly budgets for the rest of their periods',
      handle({ caller }) {
        budgets.lift();
        record(caller, 'budget.lift');
      },
    }),
  ];
}
