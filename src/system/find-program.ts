import { execFile } from 'node:child_process';
import { readFile, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { delimiter, dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import which from 'which';

export interface Sought {
  command: string;
  npmPackage: string;
  /** For installers that name a file or folder after the version. */
  versionInPath: RegExp;
  /** Where it may be when it is not on PATH, relative to the user's home. */
  usualFolders: string[];
}

const VERSION_TIMEOUT_MS = 5000;

export interface FoundProgram {
  path: string;
  version?: string;
}

export const compareVersions = (a: string, b: string): number => {
  const [left, right] = [a, b].map((version) => version.split('.').map((part) => Number.parseInt(part, 10)));
  return [0, 1, 2].map((at) => (left?.[at] ?? 0) - (right?.[at] ?? 0)).find(Boolean) ?? 0;
};

/** Every copy of a command in these folders. On Windows `which` adds the current one, where anything may lie. */
export async function copiesIn(path: string, command: string): Promise<string[]> {
  const folders = path.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, '$1'));
  const found = (await which(command, { path, all: true, nothrow: true })) ?? [];
  return [...new Set(found)].filter((file) => folders.some((folder) => folder && !relative(folder, dirname(file))));
}

/** On Windows npm installs a batch file, which Node cannot start and whose arguments cmd would read as commands. */
export async function behindShim(path: string): Promise<string> {
  if (!/\.cmd$/i.test(path)) return path;
  const target = /^@?"%~?dp0%?\\([^"%]+\.exe)" +%\*/im.exec(await readFile(path, 'utf8'))?.[1];
  return target ? join(dirname(path), ...target.split('\\')) : path;
}

async function packageVersion(folder: string, npmPackage: string): Promise<string> {
  const { name, version } = JSON.parse(await readFile(join(folder, 'package.json'), 'utf8'));
  if (name !== npmPackage || typeof version !== 'string') throw new Error(`${folder} is not ${npmPackage}`);
  return version;
}

async function askVersion(path: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  const options = { env, timeout: VERSION_TIMEOUT_MS, killSignal: 'SIGKILL', windowsHide: true } as const;
  const { stdout } = await promisify(execFile)(path, ['--version'], options);
  return /^(?:[\w-]+ )?(\d+\.\d+\.\d+)/m.exec(stdout)?.[1];
}

/** Running the program takes up to a second, so that is the last resort. */
async function versionOf(
  path: string,
  { npmPackage, versionInPath }: Sought,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  const real = await realpath(path);
  const folder = dirname(real);
  const packages = [folder, dirname(folder), join(folder, 'node_modules', npmPackage)];
  return (
    versionInPath.exec(real)?.[1] ??
    Promise.any(packages.map((one) => packageVersion(one, npmPackage)))
      .catch(() => askVersion(path, env))
      .catch(() => undefined)
  );
}

/**
 * The copy that a shell would run, and the oldest version of all on PATH, since they share one settings
 * file. There is no version if any of them does not tell its own.
 */
export async function findProgram(
  sought: Sought,
  env: NodeJS.ProcessEnv = process.env,
): Promise<FoundProgram | undefined> {
  const home = env.HOME ?? homedir();
  const usual = sought.usualFolders.map((folder) => join(home, folder)).join(delimiter);
  const onPath = await copiesIn(env.PATH || usual, sought.command);
  const found = await Promise.all((onPath.length ? onPath : await copiesIn(usual, sought.command)).map(behindShim));
  const [path] = found;
  if (!path) return undefined;
  const versions = await Promise.all(found.map((one) => versionOf(one, sought, env)));
  const [version] = versions.sort((a, b) => compareVersions(a ?? '0', b ?? '0'));
  return versions.includes(undefined) ? { path } : { path, version };
}
