import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { type ChangedFile, type Changes, type FileChange, SIDES, type Side } from '../../protocol/changes.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { type Route, requireRole, route } from '../route.ts';

interface Reader {
  listChanges(folder: string): Promise<Changes>;
  fileChange(folder: string, path: string, side: Side, admit: (file: ChangedFile) => void): Promise<FileChange>;
}

const MOST_AT_ONCE = 8;

export function changesRoutes({ sessions }: Core, load: () => Promise<Reader>): Route[] {
  let running = 0;
  async function inFolder(sessionId: string, read: (reader: Reader, folder: string) => unknown): Promise<unknown> {
    const { cwd } = await sessions.find(sessionId);
    if (running === MOST_AT_ONCE) throw new FarhandError('conflict', 'Git is busy. Try again in a moment.');
    running++;
    try {
      return await read(await load(), cwd);
    } finally {
      running--;
    }
  }
  return [
    route({
      method: 'GET',
      url: '/api/sessions/:id/changes',
      role: 'watch',
      summary: 'The uncommitted changes in a session’s repository, by file',
      handle: ({ params }) => inFolder(params.id, ({ listChanges }, folder) => listChanges(folder)),
    }),
    route({
      method: 'GET',
      url: '/api/sessions/:id/changes/diff',
      role: 'watch',
      summary: 'The diff of one changed file; a secret file needs the control role',
      query: z.object({ path: z.string(), side: z.enum(SIDES).default('all') }),
      handle: ({ params, query, caller }) =>
        inFolder(params.id, ({ fileChange }, folder) =>
          fileChange(folder, query.path, query.side, ({ secret }) => secret && requireRole(caller, 'control')),
        ),
    }),
  ];
}
