import { join } from 'node:path';
import which from 'which';
import type { FoundProgram } from '../../system/find-program.ts';
import { readGuestJson } from '../../system/guest-file.ts';
import { ownHooks } from '../../system/hook-merge.ts';
import type { Paths } from '../../system/paths.ts';
import type { AgentFinding } from '../known.ts';
import { hookTrouble, userSettings } from './hook-trouble.ts';
import {
  claudeHome,
  findClaude,
  type HookTarget,
  installHooks,
  isSupported,
  OLDEST_VERSION,
  uninstallHooks,
} from './install.ts';

export async function install(paths: Paths): Promise<string> {
  const claude = await findClaude();
  const { settings, changed } = await installHooks({ home: claudeHome(), paths, version: claude?.version });
  const hooks = `Hooks ${changed ? 'added to' : 'are in'} ${settings}.`;
  if (claude) return `${hooks} Run \`claude\` as you always do.`;
  return `${hooks}\nClaude Code was not found on this computer. Install it (https://claude.com/claude-code), then run \`farhand start\` again.`;
}

export async function uninstall(paths: Paths): Promise<string> {
  const { settings, changed } = await uninstallHooks({ home: claudeHome(), paths });
  return changed ? `Farhand's hooks are out of ${settings}.` : `${settings} has no hooks of Farhand's.`;
}

function program({ path, version }: Partial<FoundProgram> = {}): Omit<AgentFinding, 'check'> {
  if (!path) {
    const fix = 'Install it from https://claude.com/claude-code, then run `farhand start`.';
    return { result: 'problem', absent: true, text: 'Not found.', fix };
  }
  if (!version)
    return { result: 'note', text: `${path} does not tell its version.`, fix: 'Check that `claude --version` works.' };
  if (isSupported(version)) return { result: 'ok', text: `Version ${version}.` };
  const fix = 'Run `claude update`, and remove any older copy from your PATH.';
  return { result: 'problem', text: `Version ${version} is too old: Farhand needs ${OLDEST_VERSION} or later.`, fix };
}

/** The shell in which Claude Code runs hooks. On Windows that is Git's, whereas `bash` on PATH may be WSL's. */
function hookShell(): string {
  if (process.platform !== 'win32') return '/bin/sh';
  const git = which.sync('git', { nothrow: true }) ?? 'C:\\Program Files\\Git\\cmd\\git.exe';
  const root = git.replace(/(\\mingw\d+)?\\(cmd|bin)\\git\.exe$/i, '');
  return process.env.CLAUDE_CODE_GIT_BASH_PATH ?? join(root, 'bin', 'bash.exe');
}

function hooks(target: HookTarget): Omit<AgentFinding, 'check'> {
  const trouble = hookTrouble(target, [process.cwd()]);
  if (trouble) return { result: 'problem', ...trouble };
  const file = userSettings(target);
  const asking = ownHooks(readGuestJson(file)).find(({ event }) => event === 'PermissionRequest');
  return {
    result: 'ok',
    text: `They are in ${file}.`,
    probe: { shell: hookShell(), command: String(asking?.hook.command) },
  };
}

export async function examine(paths: Paths): Promise<AgentFinding[]> {
  const claude = await findClaude();
  return [
    { check: 'Claude Code', ...program(claude) },
    { check: 'Hooks', ...hooks({ home: claudeHome(), paths, version: claude?.version }) },
  ];
}
