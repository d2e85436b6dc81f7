import { constants } from 'node:fs';
import { lstat, open, readlink, realpath } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { ChangedFile, Changes, FileChange, Side } from '../protocol/changes.ts';
import type { Hunk } from '../protocol/content.ts';
import { FarhandError } from '../protocol/errors.ts';
import { openRepository, type Repository } from '../system/git.ts';
import { paced } from '../system/paced.ts';
import { gitStatus } from './git-status.ts';

const DIFF_BYTES = 2 ** 20;
const CUT = 'This change is over 1 MB. Only its start is shown and counted.';
/** Git treats a larger file as binary, and so does not load it. */
const SIZE_LIMIT = ['-c', 'core.bigFileThreshold=8m'];
const DIFF_OPTIONS = ['--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty', '--find-renames'];

/** Plumbing only: `git diff` refreshes the index, even when told to take no optional locks. */
async function diffCommand({ git }: Repository, { commit }: Changes, side: Side): Promise<string[]> {
  if (side === 'unstaged') return [...SIZE_LIMIT, 'diff-files', ...DIFF_OPTIONS];
  const base = commit ?? (await git(['hash-object', '-t', 'tree', '--stdin'])).text.trim();
  return [...SIZE_LIMIT, 'diff-index', ...DIFF_OPTIONS, ...(side === 'staged' ? ['--cached'] : []), base];
}

export async function listChanges(folder: string): Promise<Changes> {
  const repository = await openRepository(folder);
  if (!repository) return { files: [], cut: false };
  const changes = await gitStatus(repository);
  if (changes.files.every(({ status }) => status === 'untracked')) return changes;
  const command = await diffCommand(repository, changes, 'all');
  // The list is still of use where counting is too slow, or needs objects that a partial clone lacks.
  const counts = await repository.git([...command, '--numstat', '-z'], { timeoutMs: 3000 }).catch(() => undefined);
  const byPath = new Map(changes.files.map((file) => [file.path, file]));
  await paced(
    counts?.text.matchAll(/(\d+|-)\t(\d+|-)\t(?:\0[^\0]+\0)?([^\0]+)\0/gy) ?? [],
    ([, added, removed, path]) => {
      const file = byPath.get(path ?? '');
      if (file && added !== '-' && !file.submodule && file.status !== 'untracked')
        Object.assign(file, { added: Number(added), removed: Number(removed) });
    },
  );
  return changes;
}

function fromPatch(file: ChangedFile, patch: string, cut: boolean): FileChange {
  const hunks: Hunk[] = [];
  let [header, added, removed] = ['', 0, 0];
  let hunk: Hunk | undefined;
  for (const line of patch.split('\n').slice(0, -1)) {
    const start = line[0] === '@' && /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (start) {
      hunk = { oldStart: Number(start[1]) || 1, newStart: Number(start[2]) || 1, lines: [] };
      hunks.push(hunk);
    } else if (!hunk || line.startsWith('diff ')) {
      hunk = undefined;
      header += `${line}\n`;
    } else {
      hunk.lines.push(line || ' ');
      if (line[0] === '+') added++;
      if (line[0] === '-') removed++;
    }
  }
  const [created, deleted] = [header.includes('\nnew file '), header.includes('\ndeleted file ')];
  const modes = /\nold mode \d*(\d{3})\nnew mode \d*(\d{3})/.exec(header);
  const notes = [
    cut && CUT,
    header.includes('\nBinary files ') && 'This file is binary, or over 8 MB.',
    modes && `Its permissions changed from ${modes[1]} to ${modes[2]}.`,
    /\n(\w+ file mode|index \S+) 120000\n/.test(header) && 'This is a symbolic link. The text is where it points.',
  ].filter(Boolean);
  if (!hunks.length) return { file, note: notes.join(' ') || 'No lines differ.' };
  const change = created === deleted ? 'edit' : created ? 'create' : 'delete';
  const part = { type: 'diff', path: file.path, change, added, removed, hunks } as const;
  return { file, part, note: notes.join(' ') || undefined };
}

async function readUntracked(root: string, file: ChangedFile): Promise<FileChange> {
  if (file.submodule) return { file, note: 'This folder is a repository of its own.' };
  const path = join(root, file.path);
  if ((await realpath(dirname(path))) !== dirname(path)) throw new Error('It lies behind a symbolic link.');
  if ((await lstat(path)).isSymbolicLink()) return { file, note: `This is a symbolic link to ${await readlink(path)}` };
  const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { size } = await handle.stat();
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(Math.min(size, DIFF_BYTES)), { position: 0 });
    if (!bytesRead) return { file, note: 'This file is empty.' };
    if (buffer.subarray(0, Math.min(bytesRead, 8000)).includes(0)) return { file, note: 'This file is binary.' };
    const lines = `+${buffer.toString('utf8', 0, bytesRead).replace(/\n$/, '').replaceAll('\n', '\n+')}`;
    return fromPatch(file, `\nnew file \n@@ -0 +1\n${lines}\n`, size > DIFF_BYTES);
  } finally {
    await handle.close();
  }
}

/** A filter such as git-crypt keeps a file's content out of the repository. What is on disk is the plain text. */
async function isFiltered({ git }: Repository, { path, from = path }: ChangedFile): Promise<boolean> {
  const fields = (await git(['check-attr', '-z', 'filter', '--', path, from])).text.split('\0');
  return [fields[2], fields[5]].some((filter = '') => !/^(unspecified|unset|lfs)$/.test(filter));
}

/** The diff of a file that git reports as changed. `admit` sees the file first, and throws to keep it unread. */
export async function fileChange(
  folder: string,
  path: string,
  side: Side,
  admit: (file: ChangedFile) => void,
): Promise<FileChange> {
  const repository = await openRepository(folder);
  const changes = repository && (await gitStatus(repository));
  const file = changes?.files.find((changed) => changed.path === path);
  if (!repository || !changes || !file) throw new FarhandError('not-found', 'Git reports no change to that file.');
  if (!file.secret && (await isFiltered(repository, file))) file.secret = true;
  admit(file);
  if (path.includes('\uFFFD')) return { file, note: 'Its name is not UTF-8, so it cannot be opened from here.' };
  if (file.status === 'untracked' && side !== 'staged') {
    return readUntracked(repository.root, file).catch((error: Error) => {
      throw new FarhandError('conflict', `That file could not be read. ${error.message}`);
    });
  }
  // A pathspec also matches all below a folder of that name, which may hold files that were not admitted.
  const nested = path.startsWith(`${file.from}/`) || file.from?.startsWith(`${path}/`);
  const names = file.from && !nested ? [path, file.from] : [path];
  const below = (name: string): string => `:(exclude,glob)${name.replace(/[*?[\\]/g, '\\$&')}/**/?*`;
  const pathspecs = names.flatMap((name) => [`:(literal)${name}`, below(name)]);
  const command = await diffCommand(repository, changes, file.status === 'conflicted' ? 'all' : side);
  const { text, cut } = await repository.git([...command, '--patch', '--', ...pathspecs], { maxBytes: DIFF_BYTES });
  return fromPatch(file, text, cut);
}
