import { FarhandError } from '../../protocol/errors.ts';
import type { FoundProgram } from '../../system/find-program.ts';
import { readGuestJson } from '../../system/guest-file.ts';
import { ownHooks } from '../../system/hook-merge.ts';
import { hookShell } from '../../system/hook-shell.ts';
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

const NO_SHELL = {
  text: 'On Windows, Farhand’s hooks need Git Bash, which was not found.',
  fix: 'Install it (`winget install Git.Git`) or set CLAUDE_CODE_GIT_BASH_PATH, then run `farhand start`.',
};

export async function install(paths: Paths): Promise<string> {
  if (!(await hookShell())) throw new FarhandError('outside', `${NO_SHELL.text} ${NO_SHELL.fix}`);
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

function hooks(target: HookTarget, shell: string | undefined): Omit<AgentFinding, 'check'> {
  if (!shell) return { result: 'problem', ...NO_SHELL };
  const trouble = hookTrouble(target, [process.cwd()]);
  if (trouble) return { result: 'problem', ...trouble };
  const file = userSettings(target);
  const asking = ownHooks(readGuestJson(file)).find(({ event }) => event === 'PermissionRequest');
  return {
    result: 'ok',
    text: `They are in ${file}.`,
    probe: { shell, command: String(asking?.hook.command) },
  };
}

export async function examine(paths: Paths): Promise<AgentFinding[]> {
  const claude = await findClaude();
  return [
    { check: 'Claude Code', ...program(claude) },
    { check: 'Hooks', ...hooks({ home: claudeHome(), paths, version: claude?.version }, await hookShell()) },
  ];
}
