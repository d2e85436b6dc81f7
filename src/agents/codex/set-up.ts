import { FarhandError } from '../../protocol/errors.ts';
import { compareVersions } from '../../system/find-program.ts';
import { hookedFiles, installGuestHooks, uninstallGuestHooks } from '../../system/guest-hooks.ts';
import type { Paths } from '../../system/paths.ts';
import type { Trouble } from '../hook-watch.ts';
import type { AgentFinding } from '../known.ts';
import { hookTrouble } from './hook-trouble.ts';
import { findCodex, hookFile, wantedHooks } from './install.ts';

const OLDEST_VERSION = '0.177.0';

function unsupported(version: string | undefined): Trouble | undefined {
  if (process.platform === 'win32')
    return { text: 'Farhand’s hooks do not run in Codex on Windows.', fix: 'Run both in WSL.' };
  if (!version) return { text: 'Codex does not tell its version.', fix: 'Check that `codex --version` works.' };
  if (compareVersions(version, OLDEST_VERSION) >= 0) return undefined;
  const text = `Farhand needs Codex ${OLDEST_VERSION} or later, not ${version}.`;
  return { text, fix: 'Run `codex update`, then `farhand start`.' };
}

/** Trouble with Codex is told, and does not keep Farhand from starting for other agents. */
export async function install(paths: Paths): Promise<string | undefined> {
  const codex = await findCodex();
  if (!codex) return undefined;
  const refusal = unsupported(codex.version);
  if (refusal) return `${refusal.text} ${refusal.fix}`;
  const file = hookFile(paths);
  try {
    const news = `Hooks ${(await installGuestHooks(file, wantedHooks(paths))) ? 'added to' : 'are in'} ${file.settings}.`;
    const trouble = hookTrouble(paths);
    return trouble ? `${news}\n${trouble.text} ${trouble.fix}` : `${news} Run \`codex\` as you always do.`;
  } catch (error) {
    if (error instanceof FarhandError) return `Codex got no hooks. ${error.message}`;
    throw error;
  }
}

export async function uninstall(paths: Paths): Promise<string | undefined> {
  const file = hookFile(paths);
  // Codex's file is none of Farhand's business, even a damaged one, unless hooks have gone into one.
  const changed = hookedFiles(file).length > 0 && (await uninstallGuestHooks(file));
  return changed ? `Farhand's hooks are out of ${file.settings}.` : undefined;
}

export async function examine(paths: Paths): Promise<AgentFinding[]> {
  const codex = await findCodex();
  if (!codex) return [];
  const refusal = unsupported(codex.version);
  if (refusal) return [{ check: 'Codex', result: 'note', ...refusal }];
  const trouble = hookTrouble(paths);
  const probe = { shell: process.env.SHELL || '/bin/sh', command: String(wantedHooks(paths)[0]?.hook.command) };
  return [
    { check: 'Codex', result: 'ok', text: `Version ${codex.version}.` },
    trouble
      ? { check: 'Codex hooks', result: 'problem', ...trouble }
      : { check: 'Codex hooks', result: 'ok', text: `They are in ${hookFile(paths).settings}, and trusted.`, probe },
  ];
}
