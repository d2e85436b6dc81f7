import { join } from 'node:path';
import { linesForward } from '../../system/lines.ts';
import { inside } from '../disk.ts';
import { type Entry, readEntry } from './rollout.ts';

const NAME = /^rollout-.*-([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/;
const DAY_MS = 86_400_000;

function under(folder: string): { path: string; id: string }[] {
  return inside(folder).flatMap((item) => {
    const [path, id] = [join(folder, item.name), NAME.exec(item.name)?.[1]];
    if (item.isDirectory()) return under(path);
    return id && item.isFile() ? { path, id } : [];
  });
}

export const allRollouts = (home: string): { path: string; id: string }[] => under(join(home, 'sessions'));

/** A thread's id is a version 7 UUID, which starts with the time of its making. */
const madeAt = (id: string): number => Number.parseInt(id.replace('-', '').slice(0, 12), 16);

/** Rollouts are filed by their local date, which is within a day of the id's. */
export function findRollout(home: string, id: string): string | undefined {
  if (!NAME.test(`rollout--${id}.jsonl`)) return undefined;
  for (const days of [0, -1, 1]) {
    const date = new Date(madeAt(id) + days * DAY_MS).toISOString().slice(0, 10);
    const found = under(join(home, 'sessions', ...date.split('-'))).find((file) => file.id === id);
    if (found) return found.path;
  }
}

/** The first line, which says whose thread it is and where it ran. */
export function readMeta(path: string): Entry | undefined {
  const [first] = linesForward(path, 0);
  return first && readEntry(first.bytes);
}
