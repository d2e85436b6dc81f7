import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { promisify } from 'node:util';
import type { TerminalSpec } from '../core/terminals.ts';
import { FarhandError } from '../protocol/errors.ts';
import { attach } from './attach.ts';
import { callDaemon, daemonStatus } from './daemon-client.ts';

const OWN_OPTION = /^--(preset|profile|with)(?:=(.*))?$/;

/** Farhand's own options come first. All that follows them is the agent's. */
function split(all: string[]): { own: Record<string, string>; args: string[] } {
  const own: Record<string, string> = {};
  const args = [...all];
  for (let found = args[0]?.match(OWN_OPTION); found; found = args[0]?.match(OWN_OPTION)) {
    const [, name = '', joined] = found;
    const value = args.splice(0, joined === undefined ? 2 : 1)[1] ?? joined;
    if (!value) throw new FarhandError('invalid', `--${name} needs a name.`);
    own[name === 'with' ? 'agent' : name] = value;
  }
  return { own, args };
}

export async function run(all: string[]): Promise<void> {
  const { own, args } = split(all);
  if (!(await daemonStatus())) {
    await promisify(execFile)(process.execPath, [process.argv[1] ?? '', 'start']).catch(({ stderr }) => {
      throw new FarhandError('not-running', stderr.trim().replace(/^farhand: /, ''));
    });
  }
  const { stdin, stdout } = process;
  const size = stdin.isTTY && stdout.isTTY ? { cols: stdout.columns || 80, rows: stdout.rows || 24 } : undefined;
  const body = { ...own, args, size, cwd: process.cwd(), env: process.env };
  const reply = await callDaemon<{ terminalId: string } | { spec: TerminalSpec }>('POST', '/desk/run', body, 30_000);
  if ('terminalId' in reply) process.exit(await attach(reply.terminalId));

  // In a pipe there is nothing to steer, so the agent gets these very streams.
  const [program, ...rest] = reply.spec.command;
  const child = spawn(program, rest, { env: reply.spec.env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, 'exit');
  process.exit(code ?? 128 + constants.signals[signal as NodeJS.Signals]);
}
