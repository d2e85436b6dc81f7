/** The real programs that tests drive. Each is found or installed once, outside the project's dependencies. */
import { execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';
import lockfile from 'proper-lockfile';
import which from 'which';

export const CLAUDE_VERSION = process.env.FARHAND_TEST_CLAUDE ?? '2.1.358';
export const CODEX_VERSION = process.env.FARHAND_TEST_CODEX ?? '0.177.4';
export const OLDEST_CLAUDE = '2.1.100';
export const CACHE = envPaths('farhand-tests', { suffix: '' }).cache;

const run = (program, ...args) => execFileSync(program, args, { stdio: ['ignore', 2, 2] });

/** Installs an npm package into the cache, and returns the folder of its commands. */
export async function npmProgram(name, version) {
  const prefix = join(CACHE, `${name.split('/').at(-1)}-${version}`);
  const done = join(prefix, 'installed');
  if (!existsSync(done)) {
    run('mkdir', '-p', prefix);
    const unlock = await lockfile.lock(prefix, { stale: 300_000, retries: { retries: 600, factor: 1 } });
    if (!existsSync(done)) run('npm', 'install', '--prefix', prefix, '--no-audit', '--no-fund', `${name}@${version}`);
    writeFileSync(done, '');
    await unlock();
  }
  return join(prefix, 'node_modules', '.bin');
}

export const claudeFolder = (version = CLAUDE_VERSION) => npmProgram('@anthropic-ai/claude-code', version);
export const codexFolder = () => npmProgram('@openai/codex', CODEX_VERSION);

/** The path of a program on PATH, which is first installed where a package manager can do so unasked. */
export function systemProgram(name, packageName = name) {
  const find = () => which.sync(name, { nothrow: true, path: `${process.env.PATH}:/usr/sbin` });
  if (!find() && process.getuid?.() === 0 && which.sync('apt-get', { nothrow: true })) {
    run('apt-get', 'update', '-qq');
    run('env', 'DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '-qq', packageName);
  } else if (!find() && which.sync('brew', { nothrow: true })) run('brew', 'install', name);
  const path = find();
  if (!path)
    throw new Error(`The tests need ${name}. Install it, for example with: sudo apt-get install ${packageName}`);
  return path;
}
