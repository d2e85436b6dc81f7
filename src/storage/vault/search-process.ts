/** Lists and searches the vault in a process of its own. It keeps no index, so what it finds is never stale. */
import { closeSync, constants, openSync, readdirSync, readSync, statSync } from 'node:fs';
import type { NoteList, NoteQuery } from '../../protocol/vault.ts';
import { NOTE_BYTES, sortOut } from './entries.ts';

const SHOWN = { listed: 300, found: 50 } as const;
const READ = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
const buffer = Buffer.allocUnsafeSlow(NOTE_BYTES);

function textOf(file: string): string {
  const descriptor = openSync(file, READ);
  try {
    return buffer.toString('utf8', 0, readSync(descriptor, buffer, 0, buffer.length, 0));
  } finally {
    closeSync(descriptor);
  }
}

/** Matches a word in any case, with its accents composed or apart. */
function pattern(word: string): RegExp {
  const forms = new Set([word.normalize('NFC'), word.normalize('NFD')]);
  return new RegExp([...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|'), 'i');
}

function excerptOf(text: string, words: RegExp[]): string {
  const hit = words.map((word) => text.search(word)).find((index) => index >= 0) ?? 0;
  const start = Math.max(hit - 30, text.lastIndexOf('\n', hit) + 1);
  const piece = text.slice(start, hit + 110).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '');
  return (start > 0 && text[start - 1] !== '\n' ? '…' : '') + piece.replace(/\s+/g, ' ').trim();
}

function list(root: string, { folder, q }: NoteQuery): NoteList {
  const words = (q.match(/\S+/g) ?? []).map(pattern);
  let unreadable = 0;
  function orSkip<Value>(work: () => Value): Value | undefined {
    try {
      return work();
    } catch {
      unreadable++;
    }
  }
  const inside = (below: string): ReturnType<typeof sortOut> =>
    sortOut(orSkip(() => readdirSync(`${root}/${below}`, { withFileTypes: true })) ?? [], below);
  const describe = (path: string): NoteList['notes'] =>
    orSkip(() => {
      const excerpt = words.length ? excerptOf(textOf(`${root}/${path}`), words) : undefined;
      return [{ path, changedAt: statSync(`${root}/${path}`).mtimeMs, excerpt }];
    }) ?? [];

  if (!words.length) {
    const { compare } = new Intl.Collator('en', { numeric: true });
    const { folders, notes } = inside(folder);
    const shown = notes.sort(compare).slice(0, SHOWN.listed).flatMap(describe);
    return { folders: folders.sort(compare), notes: shown, more: Math.max(0, notes.length - SHOWN.listed), unreadable };
  }
  const hits: { path: string; inName: number }[] = [];
  const folders = [''];
  for (const below of folders) {
    const found = inside(below);
    for (const path of found.folders) folders.push(path);
    for (const path of found.notes) {
      const title = path.slice(0, -3);
      const wanted = words.filter((word) => !word.test(title));
      const text = wanted.length ? (orSkip(() => textOf(`${root}/${path}`)) ?? '') : '';
      if (!wanted.every((word) => word.test(text))) continue;
      hits.push({ path, inName: words.filter((word) => word.test(title.slice(below.length))).length });
    }
  }
  const best = hits.sort((a, b) => b.inName - a.inName).slice(0, SHOWN.found);
  return {
    folders: [],
    notes: best.flatMap(({ path }) => describe(path)),
    more: hits.length - best.length,
    unreadable,
  };
}

process.title = 'farhand-vault';
process.on('message', ({ root, query }: { root: string; query: NoteQuery }) => process.send?.(list(root, query)));
