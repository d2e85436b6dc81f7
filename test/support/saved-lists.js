import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './sandbox.js';

/** The name of every list that the source saves in the data folder. */
export function savedListNames() {
  const sources = readdirSync(join(ROOT, 'src'), { recursive: true }).filter((name) => name.endsWith('.ts'));
  const names = sources.flatMap((name) =>
    [...readFileSync(join(ROOT, 'src', name), 'utf8').matchAll(/savedList\(\s*'([\w-]+)'/g)].map(([, list]) => list),
  );
  return [...new Set(names)].sort();
}
