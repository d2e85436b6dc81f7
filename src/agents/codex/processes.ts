import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { inside } from '../disk.ts';

/** What runs a session: the background server that terminals share, a terminal's own Codex, or `codex exec`. */
export type Host = 'shared' | 'app' | 'terminal' | 'headless';

function argumentsOf(pid: number): string[] {
  try {
    if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0');
    return execFileSync('ps', ['-o', 'args=', '-p', String(pid)], { encoding: 'utf8' }).split(/\s/);
  } catch {
    return [];
  }
}

/** An `app` is a server of its own, as an editor's extension starts one. */
export function hostOf(pid: number): Host {
  const args = argumentsOf(pid);
  if (args.includes('app-server')) return args.includes('unix://') ? 'shared' : 'app';
  return args.some((arg) => /^(e|exec|review)$/.test(arg)) ? 'headless' : 'terminal';
}

const lockFolder = (home: string): string => join(home, 'thread-writer-locks');
const lockFile = (home: string, id: string): string => join(lockFolder(home), `${id}.lock`);

/** Codex locks a file for each thread that it has open, from before the first prompt. A crash leaves it behind. */
export const lockedThreads = (home: string): { id: string; at: number }[] =>
  inside(lockFolder(home))
    .flatMap(({ name }) => /^([\da-f-]{36})\.lock$/.exec(name)?.[1] ?? [])
    .map((id) => ({ id, at: lockedAt(home, id) ?? 0 }))
    .sort((a, b) => a.at - b.at || a.id.localeCompare(b.id));

export function lockedAt(home: string, id: string): number | undefined {
  const stats = statSync(lockFile(home, id), { throwIfNoEntry: false });
  return stats && Math.floor(stats.mtimeMs);
}

export async function holderOf(home: string, id: string): Promise<number | undefined> {
  const file = lockFile(home, id);
  if (process.platform !== 'linux')
    return new Promise((done) =>
      execFile('lsof', ['-t', file], (_, pids) => done(Number.parseInt(pids, 10) || undefined)),
    );
  const inode = statSync(file, { throwIfNoEntry: false, bigint: true })?.ino;
  const held = new RegExp(`^\\d+: FLOCK +\\w+ +WRITE (\\d+) \\w+:\\w+:${inode} `, 'm');
  return Number(held.exec(readFileSync('/proc/locks', 'utf8'))?.[1]) || undefined;
}
