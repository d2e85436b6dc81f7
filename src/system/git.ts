import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { devNull } from 'node:os';
import { dirname, join } from 'node:path';
import { FarhandError } from '../protocol/errors.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { errorCode } from './files.ts';

type Setting = [key: string, value: string];

export interface GitOptions {
  /** Git is stopped once it has printed this much, and the output is marked as cut. */
  maxBytes?: number;
  timeoutMs?: number;
}

export interface Repository {
  /** The real path of the working tree. */
  root: string;
  /** Runs git at the root. A command that would enter submodules must be told not to: they have their own config. */
  git(args: string[], options?: GitOptions): Promise<{ text: string; cut: boolean }>;
}

/** Git before 2.31 ignores settings in the environment, which the absence of this one reveals. */
const PROOF = 'farhand.guarded';
const GUARDS: Setting[] = [
  [PROOF, 'true'],
  ['core.fsmonitor', ''],
  ['core.hooksPath', devNull],
];

function environment(root: string, settings: Setting[]): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^GIT_(?!CONFIG_(GLOBAL|(NO)?SYSTEM)$)/i.test(name),
  );
  const numbered = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return {
    ...Object.fromEntries([...inherited, ...numbered]),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_CEILING_DIRECTORIES: dirname(root),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    // Older versions do fetch lazily, and this leaves them no transport.
    GIT_ALLOW_PROTOCOL: 'none',
    GIT_TERMINAL_PROMPT: '0',
    LC_ALL: 'C',
  };
}

function runner(root: string, settings: Setting[]): Repository['git'] {
  const env = environment(root, settings);
  return (args, { maxBytes = 4 * 2 ** 20, timeoutMs = 10_000 } = {}) =>
    new Promise((resolve, reject) => {
      // `-C`, since Windows would run a git.exe in the working folder; `--work-tree`, since core.worktree can point anywhere.
      const child = spawn('git', ['-C', root, `--work-tree=${root}`, '--no-pager', ...args], {
        env,
        stdio: ['ignore', 'pipe', 'pipe'],
        windowsHide: true,
      });
      const chunks: Buffer[] = [];
      let [size, complaint] = [0, ''];
      const end = (problem?: string): void => {
        clearTimeout(timer);
        child.kill('SIGKILL');
        child.stdout.destroy();
        if (problem) reject(new FarhandError('outside', problem));
        else resolve({ text: Buffer.concat(chunks.splice(0)).toString('utf8', 0, maxBytes), cut: size > maxBytes });
      };
      const timer = setTimeout(end, timeoutMs, `Git took longer than ${timeoutMs / 1000} seconds in ${root}.`);
      child.stdout.on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        size += chunk.length;
        if (size > maxBytes) end();
      });
      child.stderr.on('data', (chunk: Buffer) => {
        complaint = (complaint + chunk).slice(-2000);
      });
      child.on('error', (error) =>
        end(errorCode(error) === 'ENOENT' ? 'Git is not installed, or not on Farhand’s PATH.' : error.message),
      );
      child.on('close', (code) => end(code === 0 ? undefined : `Git failed: ${oneLine(complaint, 400) || code}`));
    });
}

/**
 * The repository that holds `folder`, if any. An agent may have written its config, so git runs without hooks,
 * file monitor, filters or network. Diff commands must also pass `--no-ext-diff --no-textconv`.
 */
export async function openRepository(folder: string): Promise<Repository | undefined> {
  let root = await realpath(folder).catch(() => {
    throw new FarhandError('not-found', `The folder ${folder} is gone, or cannot be read.`);
  });
  for (; !existsSync(join(root, '.git')); root = dirname(root)) if (root === dirname(root)) return undefined;

  const { text, cut } = await runner(root, GUARDS)(['config', '--list', '--name-only', '-z']);
  const keys = text.split('\0');
  const filters = new Set(keys.flatMap((key) => key.match(/^filter\..*\./s) ?? []));
  if (cut || filters.size > 100 || [...filters].some((filter) => filter.includes('\uFFFD')))
    throw new FarhandError('outside', `The git config of ${root} has filters that cannot be turned off.`);
  if (!keys.includes(PROOF)) throw new FarhandError('outside', 'This needs git 2.31 or newer.');
  const off = [...filters].flatMap((filter) =>
    ['clean', 'smudge', 'process', 'required'].map((name): Setting => [filter + name, '']),
  );
  return { root, git: runner(root, [...GUARDS, ...off]) };
}
