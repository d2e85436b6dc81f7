import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Core } from '../../core/core.ts';
import { type JsonObject, readGuestJson } from '../../system/guest-file.ts';
import { receiptPath } from '../../system/guest-hooks.ts';
import { ownHooks } from '../../system/hook-merge.ts';
import { type HookTarget, hookHealth } from './install.ts';

export interface Trouble {
  text: string;
  fix: string;
}

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

export const userSettings = ({ home }: HookTarget): string => join(home, 'settings.json');

/** An administrator's files, the one that prevails first. Policy from a server, MDM or the registry is not visible. */
export function managedSettings(folder: string = MANAGED[process.platform] ?? '/etc/claude-code'): string[] {
  const dropIns = join(folder, 'managed-settings.d');
  let names: string[] = [];
  try {
    names = readdirSync(dropIns).filter((name) => name.endsWith('.json'));
  } catch {}
  return [join(folder, 'managed-settings.json'), ...names.sort().map((name) => join(dropIns, name))].reverse();
}

const projectSettings = (folder: string): string[] =>
  ['settings.local.json', 'settings.json'].map((name) => join(folder, '.claude', name));

/** The first of `files` to set `key`, if it sets it to true. Claude Code, too, passes over a damaged file. */
function switchedOnIn(files: string[], key: string): string | undefined {
  for (const file of files) {
    try {
      const value = readGuestJson(file)[key];
      if (typeof value === 'boolean') return value ? file : undefined;
    } catch {}
  }
}

/** Why Claude Code would not run Farhand's hooks, everywhere or in one of `projects`. */
export function hookTrouble(target: HookTarget, projects: string[], managed = managedSettings()): Trouble | undefined {
  const file = userSettings(target);
  let settings: JsonObject;
  try {
    settings = readGuestJson(file);
  } catch (error) {
    return { text: (error as Error).message, fix: 'Claude Code ignores that file, and the hooks in it. Mend it.' };
  }
  for (const key of ['disableAllHooks', 'allowManagedHooksOnly']) {
    const policy = switchedOnIn(managed, key);
    const fix = 'Ask whoever manages this computer to allow your own hooks.';
    if (policy) return { text: `Hooks are disabled by \`${key}\` in ${policy}.`, fix };
  }
  for (const files of [[file], ...projects.map(projectSettings)]) {
    const off = switchedOnIn(files, 'disableAllHooks');
    if (off) return { text: `Hooks are disabled in ${off}.`, fix: 'Take `disableAllHooks` out of that file.' };
  }
  if (hookHealth(target) === 'installed') return undefined;
  const text = `Farhand’s hooks are ${ownHooks(settings).length ? 'incomplete or out of date in' : 'gone from'} ${file}.`;
  return { text, fix: 'Run `farhand start` on your computer to put them back.' };
}

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${file} ${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
  } catch (error) {
    return String(error);
  }
}

/** A chore that keeps a warning up while hooks that were once installed do not run. */
export function watchHooks({ store, warn }: Core, target: HookTarget): () => void {
  let [seen, judged] = ['', ''];
  return () => {
    const live = store.state.sessions.filter(({ agent, status }) => agent === 'claude' && status !== 'ended');
    const projects = [...new Set(live.map(({ cwd }) => cwd))];
    const [file, managed] = [userSettings(target), managedSettings()];
    const stamp = [file, ...managed, ...projects.flatMap(projectSettings)].map(stampOf).join();
    const settled = stamp === seen;
    seen = stamp;
    if (stamp === judged) return;
    const receipt = receiptPath({ agent: 'claude', settings: file, paths: target.paths });
    const trouble = existsSync(receipt) ? hookTrouble(target, projects, managed) : undefined;
    // A file that has just changed may be half saved.
    if (trouble && !settled) return;
    judged = stamp;
    warn('hooks', trouble && `Prompts may not reach your phone. ${trouble.text} ${trouble.fix}`);
  };
}
