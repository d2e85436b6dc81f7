import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { FarhandError } from '../protocol/errors.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { findProgram, type Program, programEnvironment } from './programs.ts';
import type { Way } from './way.ts';

export interface Tunnel {
  program: Program;
  args: string[];
  /** What a line of its output tells, if anything. `fatal` says what happened and what to do. */
  read(line: string): { url?: string; connected?: boolean; fatal?: string; complaint?: string };
  /** Asked once the program claims to be connected. */
  confirm?(): Promise<boolean>;
  /** What to try when the cause of a failure is unknown. */
  advice: string;
}

const OPEN_MS = 30_000;
/** Leaves a watcher that kills the process group when the daemon's end of stdin closes, as it does on any death. */
const TETHER = 'exec 3<&0; (read -r _ <&3; kill -s KILL 0) >/dev/null 2>&1 & exec "$@" </dev/null 3<&-';

/** Starts a program that cannot outlive the daemon. On Windows, Node's job object sees to that. */
function spawnTethered(path: string, args: string[]): ChildProcessWithoutNullStreams {
  const env = programEnvironment();
  if (process.platform === 'win32') return spawn(path, args, { env, windowsHide: true });
  return spawn('/bin/sh', ['-c', TETHER, 'farhand-tunnel', path, ...args], { env, detached: true });
}

/** Runs a tunnel's program, and returns once it is connected. */
export async function openTunnel({ program, args, read, confirm, advice }: Tunnel, signal: AbortSignal): Promise<Way> {
  const child = spawnTethered(await findProgram(program), args);
  const heard: ReturnType<Tunnel['read']> = {};
  const explain = (what: string): string =>
    `${program} ${what}${heard.complaint ? ` (${oneLine(heard.complaint, 300)})` : ''}. ${advice}`;
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => Object.assign(heard, read(line)));
  }
  child.on('error', (error) => (heard.complaint = error.message));
  child.on('close', () => (heard.fatal ??= explain('has ended')));

  const way = {
    url: '',
    problem: undefined as string | undefined,
    check(): void {
      if (heard.fatal) throw new FarhandError('outside', heard.fatal);
      way.url = heard.url ?? '';
      way.problem = heard.connected ? undefined : `${program} has lost its connection and is trying again. ${advice}`;
    },
    close(): void {
      child.stdin.destroy();
      child.kill('SIGKILL');
    },
  };
  try {
    for (const end = performance.now() + OPEN_MS; performance.now() < end; await delay(100, 0, { signal })) {
      way.check();
      if (way.url && !way.problem && (!confirm || (await confirm()))) return way;
    }
    throw new FarhandError('outside', explain(`did not connect within ${OPEN_MS / 1000} seconds`));
  } catch (error) {
    way.close();
    throw error;
  }
}
