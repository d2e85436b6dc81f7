import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Todo } from '../../protocol/feed.ts';
import { oneLine } from '../../protocol/visible-text.ts';

const MOST = 200;
const STATUSES: Record<string, Todo['status']> = { pending: 'pending', in_progress: 'active', completed: 'done' };
const List = z.array(z.object({ content: z.string().optional(), subject: z.string().optional(), status: z.string() }));

/** Reads the items of a TodoWrite call, or tasks, which have a subject in place of content. */
export function todosOf(items: unknown): Todo[] | undefined {
  return List.safeParse(items)
    .data?.slice(0, MOST)
    .flatMap(({ content, subject, status }) => {
      const known = Object.hasOwn(STATUSES, status) && STATUSES[status];
      return known ? { text: oneLine(content ?? subject ?? '', 300), status: known } : [];
    });
}

/** The Task tools change one item at a time, and keep the whole list in a folder, a file to each. */
export function savedTasks(home: string, sessionId: string): Todo[] | undefined {
  const folder = join(home, 'tasks', sessionId);
  if (!existsSync(folder)) return undefined;
  const files = readdirSync(folder).filter((name) => /^\d+\.json$/.test(name));
  try {
    const inOrder = files.sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10)).slice(0, MOST);
    return todosOf(inOrder.map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8'))));
  } catch {
    return undefined; // Half written; its tool's result brings another look.
  }
}
