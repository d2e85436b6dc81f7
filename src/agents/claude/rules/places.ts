import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { FarhandError } from '../../../protocol/errors.ts';
import type { RuleScope } from '../../../protocol/rules.ts';
import { editGuestBytes, realTarget } from '../../../system/guest-bytes.ts';

export interface Place {
  scope: RuleScope;
  path: string;
  /** The project folder, with its links followed. The user's own file has none. */
  folder?: string;
}

const LOCAL = '.claude/settings.local.json';

/** The lines that git prints, or undefined if it fails. The agent can write the repository's config: no monitor runs. */
function git(folder: string, ...args: string[]): Promise<string[] | undefined> {
  return new Promise((done) => {
    const options = { timeout: 3000, windowsHide: true };
    execFile('git', ['-C', folder, '-c', 'core.fsmonitor=', ...args], options, (error, output) =>
      done(error ? undefined : output.split('\n')),
    );
  });
}

async function repositoryOf(folder: string): Promise<{ top: string; store: string } | undefined> {
  const [top, store] = (await git(folder, 'rev-parse', '--show-toplevel', '--git-common-dir')) ?? [];
  return top && store ? { top: resolve(top), store: resolve(folder, store) } : undefined;
}

async function mainCheckout(folder: string): Promise<string | undefined> {
  const { top, store } = (await repositoryOf(folder)) ?? {};
  if (!store || basename(store) !== '.git' || dirname(store) === top) return top;
  // A `.git` file can name any repository, so that repository must name this worktree in turn.
  const lines = (await git(folder, 'worktree', 'list', '--porcelain')) ?? [];
  return lines.some((line) => line.startsWith('worktree ') && resolve(line.slice(9)) === top) ? dirname(store) : top;
}

/**
 * Claude Code reads project and local settings in the very folder where it starts, and not above it.
 * Newer versions also read the main checkout's local settings, and save "always" answers there.
 */
export async function placesFor(home: string, cwd?: string): Promise<Place[]> {
  const user: Place = { scope: 'user', path: join(home, 'settings.json') };
  if (cwd === undefined) return [user];
  const folder = realTarget(cwd);
  const main = await mainCheckout(folder);
  const places: Place[] = [{ scope: 'local', folder, path: join(folder, LOCAL) }];
  if (main && main !== folder && main !== realTarget(homedir()))
    places.push({ scope: 'repository', folder: main, path: join(main, LOCAL) });
  if (join(folder, '.claude') !== join(realTarget(dirname(home)), basename(home)))
    places.push({ scope: 'project', folder, path: join(folder, '.claude/settings.json') });
  return [...places, user];
}

/** An agent can plant a link in its project, to have some other file shown or changed. */
export function refuseLinks({ path, folder }: Omit<Place, 'scope'>): void {
  if (!folder) return;
  if (!existsSync(folder)) throw new FarhandError('file', `The folder ${folder} no longer exists.`);
  const target = realTarget(path);
  if (target !== path)
    throw new FarhandError('file', `${path} leads to ${target}, and links in a project are not followed.`);
}

/** Has git ignore a private file that is about to be made, through the repository's own unshared exclude list. */
export async function keepOutOfGit({ scope, path, folder }: Place, backups: string): Promise<void> {
  if (!folder || scope === 'project' || existsSync(path)) return;
  const isIgnored = (): Promise<unknown> => git(folder, 'check-ignore', '--no-index', LOCAL);
  const store = (await repositoryOf(folder))?.store;
  if (!store || (await isIgnored())) return;
  const exclude = join(store, 'info/exclude');
  const line = `\n**/${LOCAL}\n`;
  await editGuestBytes(exclude, backups, (bytes = Buffer.alloc(0)) => {
    refuseLinks({ path: exclude, folder: store });
    return bytes.includes(line) ? bytes : Buffer.concat([bytes, Buffer.from(line)]);
  });
  if (!(await isIgnored()))
    throw new FarhandError('file', `${path} was not made, since a .gitignore line with “!” would get it committed.`);
}
