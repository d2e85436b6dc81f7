import { join } from 'node:path';
import { isSecret } from '../core/risks/paths.ts';
import type { ChangedFile, Changes } from '../protocol/changes.ts';
import type { Repository } from '../system/git.ts';
import { paced } from '../system/paced.ts';

const MOST_FILES = 10_000;
/** How many fields come before the path, by the first character of a porcelain v2 record. */
const FIELDS: Record<string, number> = { '1': 8, '2': 9, u: 10, '?': 1 };

function statusOf(kind: string, letters: string): ChangedFile['status'] {
  if (kind === '?') return 'untracked';
  if (kind === 'u') return 'conflicted';
  if (letters.includes('D')) return 'deleted';
  if (kind === '2') return 'renamed';
  return letters.includes('A') ? 'added' : 'modified';
}

/** What git reports as changed. Work inside a submodule is left out, since looking would obey that one's config. */
export async function gitStatus({ root, git }: Repository): Promise<Changes> {
  const options = '--porcelain=v2 -z --branch --renames --untracked-files=all --ignore-submodules=dirty';
  let { text, cut } = await git(['status', ...options.split(' ')]);
  const records = text.split('\0').slice(0, -1).values();
  const headers = new Map<string, string>();
  const files = new Map<string, ChangedFile>();
  await paced(records, (record) => {
    const words = record.split(' ');
    const [kind = '', letters = '', submodule = ''] = words;
    if (kind === '#') return void headers.set(letters, words.slice(2).join(' '));
    const path = words.slice(FIELDS[kind]).join(' ');
    const from: string | undefined = kind === '2' ? records.next().value : undefined;
    if (files.size === MOST_FILES || (kind === '2' && !from)) {
      cut = true;
      return 'stop';
    }
    const tracked = kind !== '?';
    files.set(path, {
      path,
      from,
      status: statusOf(kind, letters),
      // After `git rm --cached` a file is reported twice: as a staged deletion, and as untracked.
      staged: tracked ? kind !== 'u' && letters[0] !== '.' : files.has(path),
      unstaged: !tracked || letters[1] !== '.',
      submodule: (tracked ? submodule[0] === 'S' : path.endsWith('/')) || undefined,
      secret: [path, from].some((name) => name && isSecret(join(root, name))) || undefined,
    });
  });
  const [commit, branch] = [headers.get('branch.oid'), headers.get('branch.head')];
  const [ahead, behind] = headers.get('branch.ab')?.match(/\d+/g)?.map(Number) ?? [];
  return {
    root,
    branch: branch === '(detached)' ? undefined : branch,
    commit: commit === '(initial)' ? undefined : commit,
    ahead,
    behind,
    files: [...files.values()],
    cut,
  };
}
