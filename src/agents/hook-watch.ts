import { existsSync, statSync } from 'node:fs';
import type { Core } from '../core/core.ts';
import { ownerOf } from '../protocol/machines.ts';
import { type HookFile, receiptPath } from '../system/guest-hooks.ts';

export interface Trouble {
  text: string;
  fix: string;
}

function stampOf(file: string): string {
  try {
    const stats = statSync(file, { throwIfNoEntry: false });
    return `${file} ${stats?.ino} ${stats?.ctimeMs} ${stats?.size}`;
  } catch (error) {
    return String(error);
  }
}

/**
 * A chore that keeps a warning up while hooks that were once installed do not run.
 * `look` gets the folders of the agent's running sessions, and names the other files that its verdict depends on.
 */
export function hookWatch(
  { store, warn }: Core,
  file: HookFile,
  look: (projects: string[]) => { files: string[]; trouble(): Trouble | undefined },
): () => void {
  let [seen, judged] = ['', ''];
  return () => {
    const live = store.state.sessions.filter(
      ({ id, agent, status }) => !ownerOf(id) && agent === file.agent && status !== 'ended',
    );
    const verdict = look([...new Set(live.map(({ cwd }) => cwd))]);
    const stamp = [file.settings, ...verdict.files].map(stampOf).join();
    const settled = stamp === seen;
    seen = stamp;
    if (stamp === judged) return;
    const trouble = existsSync(receiptPath(file)) ? verdict.trouble() : undefined;
    // A file that has just changed may be half saved.
    if (trouble && !settled) return;
    judged = stamp;
    warn(`hooks-${file.agent}`, trouble && `Prompts may not reach your phone. ${trouble.text} ${trouble.fix}`);
  };
}
