import { lstatSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { briefingText, type MemoryNote } from '../../core/briefing-text.ts';
import type { Briefing, VaultConfig } from '../../protocol/vault.ts';
import { errorCode } from '../../system/files.ts';
import { paced } from '../../system/paced.ts';
import { at } from '../folders.ts';
import { sortOut } from './entries.ts';
import { readNote } from './notes.ts';
import { locate, vaultRoot } from './places.ts';

/** More than this many could not even be named within the limit. */
const NEWEST = 200;

async function notesBelow(top: string): Promise<{ path: string; changedAt: number; stamp: string }[]> {
  const found: Awaited<ReturnType<typeof notesBelow>> = [];
  const folders = [''];
  for (const below of folders) {
    const entries = await readdir(join(top, below), { withFileTypes: true }).catch((error) => {
      // The memory folder comes with its first note.
      if (!below && errorCode(error) !== 'ENOENT') throw error;
      return [];
    });
    const inside = sortOut(entries, below);
    folders.push(...inside.folders);
    await paced(inside.notes, (path) => {
      const stats = lstatSync(join(top, path), { throwIfNoEntry: false });
      if (stats) found.push({ path, changedAt: stats.mtimeMs, stamp: `${top}/${path} ${stats.ctimeMs} ${stats.size}` });
    });
  }
  return found.sort((a, b) => b.changedAt - a.changedAt);
}

/** Composes what sessions are told. Each call looks at the disk, but reads only the notes that have changed. */
export function briefingReader(): (config: VaultConfig) => Promise<Briefing> {
  let known = new Map<string, MemoryNote>();
  async function read(folder: string, path: string, limit: number): Promise<MemoryNote> {
    const note = await readNote(folder, path).catch(() => undefined);
    if (!note || note.locked) return { path, body: '', unread: true };
    const { name, description, type, body } = note;
    // A copy, since a piece of a string would keep the whole note in memory.
    return structuredClone({
      path,
      name,
      description,
      type,
      ...(body.length > limit ? { body: '', unread: true } : { body }),
    });
  }
  return async ({ folder: vault, memoryFolder, memory, reference, memoryLimit: limit }) => {
    const root = await vaultRoot(vault);
    const facts = { limit, reference: reference ? root : undefined };
    if (!memory) return briefingText(facts);
    const folder = await locate(root, memoryFolder);
    const found = await at(folder, () => notesBelow(folder));
    const notes = new Map<string, MemoryNote>();
    for (const { path, stamp } of found.slice(0, NEWEST))
      notes.set(`${stamp} ${limit}`, known.get(`${stamp} ${limit}`) ?? (await read(folder, path, limit)));
    known = notes;
    return briefingText({ ...facts, memory: { folder, notes: [...notes.values()], total: found.length } });
  };
}
