import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import type { Vault } from '../../core/vault.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { VaultChange, VaultPath } from '../../protocol/vault.ts';
import { type Route, route } from '../route.ts';

const role = 'control';
const Named = z.object({ path: VaultPath });

export function vaultRoutes({ record }: Core, load: () => Promise<Vault>): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/vault',
      role,
      summary: 'The vault’s settings, and what sessions are told',
      handle: async () => (await load()).status(),
    }),
    route({
      method: 'PATCH',
      url: '/api/vault',
      role,
      summary: 'Connect a folder, or with an empty one disconnect; set the switches, memory folder and limit',
      body: VaultChange,
      async handle({ body, caller }) {
        const vault = await load();
        await vault.configure(body);
        record(caller, 'vault.change', { detail: JSON.stringify(body) });
        return vault.status();
      },
    }),
    route({
      method: 'GET',
      url: '/api/vault/notes',
      role,
      summary: 'List a folder of the vault, or with `q` search all of it',
      query: z.object({ folder: z.string().default(''), q: z.string().max(200).default('') }),
      handle: async ({ query }) => (await load()).list(query),
    }),
    route({
      method: 'GET',
      url: '/api/vault/note',
      role,
      summary: 'Read a note',
      query: Named,
      handle: async ({ query }) => ({ note: await (await load()).read(query.path) }),
    }),
    route({
      method: 'PUT',
      url: '/api/vault/note',
      role,
      summary: 'Save a note unless it has changed since `version`; without one, make a new note',
      body: z.strictObject({
        path: VaultPath,
        text: z.string().max(LIMITS.textCharacters),
        version: z.string().optional(),
      }),
      async handle({ body: { path, text, version }, caller }) {
        const note = await (await load()).save(path, text, version);
        record(caller, version ? 'note.edit' : 'note.create', { detail: path });
        return { note };
      },
    }),
    route({
      method: 'DELETE',
      url: '/api/vault/note',
      role,
      summary: 'Move a note to the vault’s trash',
      query: Named,
      async handle({ query: { path }, caller }) {
        const trashed = await (await load()).trash(path);
        record(caller, 'note.delete', { detail: `${path} to ${trashed}` });
        return { trashed };
      },
    }),
  ];
}
