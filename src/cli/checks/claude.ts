import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import which from 'which';
import { hookTrouble, userSettings } from '../../agents/claude/hook-trouble.ts';
import { claudeHome, findClaude, isSupported, OLDEST_VERSION } from '../../agents/claude/install.ts';
import { PROBE_KEY } from '../../protocol/health.ts';
import { readGuestJson } from '../../system/guest-file.ts';
import { ownHooks } from '../../system/hook-merge.ts';
import { note, ok, type Patient, problem, type Verdict } from './check.ts';

export async function claudeCode(): Promise<Verdict[]> {
  const { path, version } = (await findClaude()) ?? {};
  if (!path) {
    return [problem('Not found.', 'Install it from https://claude.com/claude-code, then run `farhand start`.')];
  }
  if (!version) return [note(`${path} does not tell its version.`, 'Check that `claude --version` works.')];
  if (isSupported(version)) return [ok(`Version ${version}.`)];
  const fix = 'Run `claude update`, and remove any older copy from your PATH.';
  return [problem(`Version ${version} is too old: Farhand needs ${OLDEST_VERSION} or later.`, fix)];
}

/** The shell in which Claude Code runs hooks. On Windows that is Git's, whereas `bash` on PATH may be WSL's. */
function hookShell(): string {
  if (process.platform !== 'win32') return '/bin/sh';
  const git = which.sync('git', { nothrow: true }) ?? 'C:\\Program Files\\Git\\cmd\\git.exe';
  const root = git.replace(/(\\mingw\d+)?\\(cmd|bin)\\git\.exe$/i, '');
  return process.env.CLAUDE_CODE_GIT_BASH_PATH ?? join(root, 'bin', 'bash.exe');
}

function roundTrip(command: string): Promise<Verdict> {
  const [probe, began] = [JSON.stringify({ [PROBE_KEY]: randomUUID() }), performance.now()];
  return new Promise((resolve) => {
    const shell = execFile(hookShell(), ['-c', command], { timeout: 10_000, windowsHide: true }, (error, stdout) => {
      const took = Math.round(performance.now() - began);
      if (stdout === probe) return resolve(ok(`A test call came back in ${took} ms.`));
      if (error?.code === 'ENOENT') {
        return resolve(problem(`Hooks run in ${hookShell()}, which is missing.`, 'Install Git for Windows.'));
      }
      const fix = 'Run `farhand stop`, then `farhand start`, which writes the hook’s script anew.';
      resolve(problem('A test call through the installed hook did not come back.', fix));
    });
    shell.stdin?.on('error', () => {}).end(probe);
  });
}

export async function hooks({ paths, daemon }: Patient): Promise<Verdict[]> {
  const target = { home: claudeHome(), paths, version: (await findClaude())?.version };
  const trouble = hookTrouble(target, [process.cwd()]);
  if (trouble) return [problem(trouble.text, trouble.fix)];
  const file = userSettings(target);
  if (!daemon) return [ok(`They are in ${file}.`)];
  const asking = ownHooks(readGuestJson(file)).find(({ event }) => event === 'PermissionRequest');
  return [await roundTrip(String(asking?.hook.command))];
}
