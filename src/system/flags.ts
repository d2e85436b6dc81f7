import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { RUN } from '../../hooks/run-folder.ts';
import { makePrivateFolder } from './files.ts';

/** Switches a group of per-tool hooks on or off. */
export type SetFlag = (name: string, raised: boolean) => void;

/** Starts with every flag down, whatever an earlier daemon left. */
export function openFlags(run: string): SetFlag {
  const folder = join(run, RUN.flags);
  const up = new Set<string>();
  rmSync(folder, { recursive: true, force: true });
  makePrivateFolder(folder);
  return (name, raised) => {
    if (raised === up.has(name)) return;
    if (raised) writeFileSync(join(folder, name), '');
    else rmSync(join(folder, name), { force: true });
    up[raised ? 'add' : 'delete'](name);
  };
}
