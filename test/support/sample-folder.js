import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';

export const SAMPLE_HOME = '/home/me';

/** Copies a folder of text files, putting each value of `swaps` in place of its key. */
export function copySample(from, to, swaps) {
  for (const entry of readdirSync(from, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const source = join(entry.parentPath, entry.name);
    const target = join(to, relative(from, source));
    const swap = (text, [old, fresh]) => text.replaceAll(old, fresh);
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, Object.entries(swaps).reduce(swap, readFileSync(source, 'utf8')));
  }
}
