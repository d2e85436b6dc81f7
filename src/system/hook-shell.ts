import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { copiesIn } from './find-program.ts';

/** Where Claude Code looks for Git Bash, in order. `bash` on PATH is not among them, and may be WSL's. */
export function gitBashPlaces(env: NodeJS.ProcessEnv, gits: string[]): string[] {
  const beside = gits.map((git) => git.replace(/(\\(mingw|ucrt|clangarm)\d+)?\\(cmd|bin)\\git\.exe$/i, ''));
  const roots = ['C:\\Program Files\\Git', 'C:\\Program Files (x86)\\Git', ...beside];
  return [env.CLAUDE_CODE_GIT_BASH_PATH ?? [], roots.map((root) => win32.join(root, 'bin', 'bash.exe'))].flat();
}

/** The POSIX shell that runs hooks. Windows may have none; Claude Code then uses PowerShell, which rejects them. */
export async function hookShell(platform: string = process.platform): Promise<string | undefined> {
  if (platform !== 'win32') return '/bin/sh';
  return gitBashPlaces(process.env, await copiesIn(process.env.PATH ?? '', 'git')).find(existsSync);
}
