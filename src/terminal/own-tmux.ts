import { existsSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import type { Size, Terminal } from '../protocol/terminals.ts';
import { SCROLLBACK } from '../protocol/terminals.ts';
import { LastingHost } from './lasting-host.ts';
import { type TmuxServer, tmux } from './tmux.ts';

const SOCKET = 'tmux.sock';

/**
 * tmux drops a tenth of a full history at a time. The hook makes control clients hear at once of a program's end;
 * it goes through run-shell, since what a hook does itself is announced to nobody.
 */
const SETTINGS = [
  ['set-option', '-g', 'history-limit', String(Math.ceil(SCROLLBACK / 0.9) + 1)],
  ['set-option', '-g', 'status', 'off'],
  ['set-option', '-g', 'prefix', 'None'],
  ['set-option', '-g', 'update-environment', ''],
  ['set-option', '-g', 'automatic-rename', 'off'],
  ['set-option', '-g', 'remain-on-exit', 'on'],
  ['set-option', '-gq', 'remain-on-exit-format', ''],
  ['set-hook', '-g', 'pane-died', 'run-shell -bC "rename-window -t #{pane_id} ended"'],
];

export interface Found {
  terminal: Terminal;
  open(): LastingHost;
}

/** Farhand's own tmux server, which reads no config file and has no environment to pass on. */
export class OwnTmux {
  readonly #server: TmuxServer;
  readonly #socket: string;

  /** A socket's path is limited to about 100 bytes, so it is named from inside its folder. */
  constructor(run: string) {
    // With no tmux on PATH, a name that cannot run: a bare one would be looked for in the system's own folders.
    const program = which.sync('tmux', { nothrow: true }) ?? join(run, 'no-tmux');
    const env = { LANG: 'C.UTF-8' };
    this.#server = { program, args: ['-u', '-f', '/dev/null', '-S', SOCKET], options: { cwd: run, env } };
    this.#socket = join(run, SOCKET);
  }

  /** Control mode has what is needed from 3.2 on. */
  async isUsable(): Promise<boolean> {
    if (process.platform === 'win32') return false;
    const version = await tmux(this.#server, ['-V']).catch(() => undefined);
    return version !== undefined && !/^tmux ([0-2]\.|3\.[01](?!\d))/.test(version);
  }

  /** A terminal with a stand-in program, so that the real one's first byte is seen. */
  async create(id: string, { cols, rows }: Size): Promise<LastingHost> {
    const session = ['new-session', '-d', '-P', '-F', '#{pane_id}', '-s', id, '-x', `${cols}`, '-y', `${rows}`];
    const commands = [...SETTINGS.flatMap((setting) => [...setting, ';']), ...session, '/usr/bin/env', 'cat'];
    // A server whose last terminal has just gone may be on its way out.
    const pane = await tmux(this.#server, commands).catch(() => tmux(this.#server, commands));
    return new LastingHost(this.#server, id, pane.trim());
  }

  async list(): Promise<Found[]> {
    if (!existsSync(this.#socket)) return [];
    const format = '#{pane_id} #{pane_dead_status} #{@terminal} #{@modes}';
    const listed = await tmux(this.#server, ['list-panes', '-a', '-F', format]).catch(() => '');
    return listed.split('\n').flatMap((line) => {
      const [pane = '', status, ...saved] = line.split(' ');
      const [terminal, modes] = saved.map((text) => text && JSON.parse(Buffer.from(text, 'base64').toString()));
      if (terminal && status) terminal.exitCode = Number(status);
      return terminal ? { terminal, open: () => new LastingHost(this.#server, terminal.id, pane, modes || {}) } : [];
    });
  }

  async kill(): Promise<void> {
    if (existsSync(this.#socket)) await tmux(this.#server, ['kill-server']).catch(() => {});
  }
}
