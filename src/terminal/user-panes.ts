import { createHash } from 'node:crypto';
import type { Terminal } from '../protocol/terminals.ts';
import { tmux, userServer } from './tmux.ts';
import { TmuxHost } from './tmux-host.ts';

export interface UserPane {
  terminal: Terminal;
  socket: string;
  pane: string;
  open(): TmuxHost;
}

const SEPARATOR = '|:|';
const FORMAT = [
  '#{socket_path}',
  '#{pid}',
  '#{session_id}',
  '#{pane_id}',
  '#{session_name}:#{window_index}#{?#{==:#{window_panes},1},,.#{pane_index}} #{pane_current_command}',
  '#{pane_current_path}',
].join(SEPARATOR);

async function panesOn(named: string | undefined): Promise<UserPane[]> {
  // There may be no such server, or no tmux at all.
  const listed = await tmux(userServer(named), ['list-panes', '-a', '-F', FORMAT]).catch(() => '');
  return listed.split('\n').flatMap((line) => {
    const [socket = '', pid, session = '', pane = '', title = '', cwd = ''] = line.split(SEPARATOR);
    if (!/^\$\d+$/.test(session) || !/^%\d+$/.test(pane)) return [];
    // A new server numbers its panes afresh, and an old link must not lead to one of those.
    const server = createHash('sha256').update(`${socket} ${pid}`).digest('hex').slice(0, 6);
    const terminal: Terminal = { id: `pane-${server}-${pane.slice(1)}`, kind: 'pane', title, cwd, lasting: true };
    return { terminal, socket, pane, open: () => new TmuxHost(userServer(named), session, pane) };
  });
}

/** The panes of the user's default tmux server and of those on the given sockets, each once. */
export async function userPanes(sockets: string[]): Promise<UserPane[]> {
  const panes = (await Promise.all([undefined, ...new Set(sockets)].map(panesOn))).flat();
  return [...new Map(panes.map((pane) => [pane.terminal.id, pane])).values()];
}
