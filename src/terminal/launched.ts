import { randomBytes } from 'node:crypto';
import { access, constants, stat } from 'node:fs/promises';
import type { TerminalSpec } from '../core/terminals.ts';
import { FarhandError } from '../protocol/errors.ts';
import type { Terminal } from '../protocol/terminals.ts';
import { Audience } from './audience.ts';
import type { LaunchedHost } from './host.ts';
import { LastingHost } from './lasting-host.ts';
import { OwnTmux } from './own-tmux.ts';
import { lastLines } from './picture.ts';

const MOST_RUNNING = 50;
const KEEP_ENDED_MS = 10 * 60_000;
const LAST_SCREEN_LINES = 100;
const DEFAULT_SIZE = { cols: 100, rows: 30 };

export interface Entry {
  terminal: Terminal;
  host: LaunchedHost;
  audience: Audience;
  onExit: (() => void)[];
  removal?: NodeJS.Timeout;
}

async function check({ cwd, command, env }: TerminalSpec): Promise<void> {
  if ([cwd, ...command, ...Object.entries(env).flat()].some((text) => text.includes('\0')))
    throw new FarhandError('invalid', 'A program’s arguments and environment cannot hold a NUL character.');
  if (!(await stat(cwd).catch(() => undefined))?.isDirectory())
    throw new FarhandError('invalid', `The folder ${cwd} does not exist.`);
  await access(command[0], constants.X_OK).catch(() => {
    throw new FarhandError('invalid', `${command[0]} is missing, or is not a program.`);
  });
}

/** The terminals that Farhand has started, in this run or, with tmux, an earlier one. */
export class Launched {
  readonly entries = new Map<string, Entry>();
  readonly #run: string;

  constructor(run: string) {
    this.#run = run;
  }

  async recover(): Promise<void> {
    for (const { terminal, open } of await new OwnTmux(this.#run).list()) {
      const host = open();
      this.#add(terminal, host);
      await host.settle();
    }
  }

  find(id: string): Entry {
    const entry = this.entries.get(id);
    if (!entry) throw new FarhandError('not-found', 'There is no such terminal. It may have ended.');
    return entry;
  }

  async start(spec: TerminalSpec): Promise<Terminal> {
    await check(spec);
    if ([...this.entries.values()].filter(({ host }) => host.exitCode === undefined).length >= MOST_RUNNING)
      throw new FarhandError('conflict', `${MOST_RUNNING} terminals are running, which is the limit. End one first.`);
    const id = randomBytes(4).toString('hex');
    const size = spec.size ?? DEFAULT_SIZE;
    const tmux = new OwnTmux(this.#run);
    const lasting = await tmux.isUsable();
    const host = lasting ? await tmux.create(id, size) : new (await import('./pty-host.ts')).PtyHost(size);
    const entry = this.#add({ id, kind: spec.kind, title: '', cwd: '', lasting, attach: `farhand attach ${id}` }, host);
    return this.#runIn(entry, spec).catch(async (error) => {
      await this.#remove(entry);
      throw error;
    });
  }

  async replace(id: string, spec: TerminalSpec): Promise<Terminal> {
    await check(spec);
    return this.#runIn(this.find(id), spec);
  }

  async exited(id: string): Promise<{ exitCode: number; screen: string }> {
    const { host, onExit } = this.find(id);
    if (host.exitCode === undefined) await new Promise<void>((resolve) => onExit.push(resolve));
    const { exitCode = 0 } = host;
    const picture = await host.picture(LAST_SCREEN_LINES).catch(() => undefined);
    return { exitCode, screen: picture ? lastLines(picture, LAST_SCREEN_LINES) : '' };
  }

  async kill(id: string): Promise<void> {
    const entry = this.find(id);
    await Promise.all([this.exited(id), entry.host.end()]);
    await this.#remove(entry);
  }

  #add(terminal: Terminal, host: LaunchedHost): Entry {
    const audience = new Audience(host, () => {
      for (const resolve of entry.onExit.splice(0)) resolve();
      entry.removal = setTimeout(() => this.#remove(entry), KEEP_ENDED_MS).unref();
    });
    const entry: Entry = { terminal, host, audience, onExit: [] };
    this.entries.set(terminal.id, entry);
    return entry;
  }

  async #runIn(entry: Entry, spec: TerminalSpec): Promise<Terminal> {
    const { kind, title, cwd, sessionId } = spec;
    const { TMUX, TMUX_PANE, COLUMNS, LINES, ...env } = spec.env;
    const terminal = { ...entry.terminal, kind, title, cwd, sessionId };
    entry.terminal = terminal;
    clearTimeout(entry.removal);
    if (entry.host instanceof LastingHost) await entry.host.describe(terminal);
    const colours = (!env.TERM || env.TERM === 'dumb') && { TERM: 'xterm-256color', COLORTERM: 'truecolor' };
    await entry.host.run({ ...spec, env: { ...env, ...colours, FARHAND_TERMINAL: terminal.id } });
    return terminal;
  }

  #remove({ terminal, host, removal }: Entry): Promise<void> {
    clearTimeout(removal);
    this.entries.delete(terminal.id);
    return host.close();
  }
}
