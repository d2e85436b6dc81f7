import { execFile } from 'node:child_process';
import { readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';

const PACKAGE = '@anthropic-ai/claude-code';
/** The native installer and Homebrew name a file or folder after the version. */
const VERSION_IN_PATH = /(?:claude[\\/]versions|Caskroom\/claude-code[^/]*)[\\/](\d+\.\d+\.\d+)/;
const VERSION_TIMEOUT_MS = 5000;

export interface FoundClaude {
  path: string;
  version?: string;
}

export const compareVersions = (a: string, b: string): number => {
  const [left, right] = [a, b].map((version) => version.split('.').map((part) => Number.parseInt(part, 10)));
  return [0, 1, 2].map((at) => (left?.[at] ?? 0) - (right?.[at] ?? 0)).find(Boolean) ?? 0;
};

async function packageVersion(folder: string): Promise<string> {
  const { name, version } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  if (name !== PACKAGE || typeof version !== 'string') throw new Error(`${folder} is not ${PACKAGE}`);
  return version;
}

async function askVersion(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const options = { env, timeout: VERSION_TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true } as const;
  const { stdout } = await promisify(execFile)(path, ['--version'], options);
  return /^\d+\.\d+\.\d+/m.exec(stdout)?.[0];
}

/** Running Claude Code takes up to a second, so that is the last resort. */
async function versionOf(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const real = await realpath(path);
  const folder = dirname(real);
  const packages = [folder, dirname(folder), join(folder, 'node_modules', PACKAGE)];
  return (
    VERSION_IN_PATH.exec(real)?.[1] ??
    Promise.any(packages.map(packageVersion))
      .catch(() => askVersion(path, env))
      .catch(() => undefined)
  );
}

/**
 * The `claude` that a shell would run, and the oldest version of all on PATH, since they share one settings
 * file. There is no version if any of them does not tell its own.
 */
export async function findClaude(env: NodeJS.ProcessEnv = process.env): Promise<FoundClaude | undefined> {
  const home = env.HOME ?? homedir();
  const usual = [join(home, '.local', 'bin'), join(home, '.claude', 'local')].join(delimiter);
  const search = (path: string): Promise<readonly string[] | null> =>
    which('claude', { path, all: true, nothrow: true });
  const found = [...new Set((await search(env.PATH || usual)) ?? (await search(usual)))];
  const [path] = found;
  if (!path) return undefined;
  const versions = await Promise.all(found.map((one) => versionOf(one, env)));
  const [version] = versions.sort((a, b) => compareVersions(a ?? '0', b ?? '0'));
  return versions.includes(undefined) ? { path } : { path, version };
}
