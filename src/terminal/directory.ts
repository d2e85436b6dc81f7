import { userInfo } from 'node:os';
import type { Core } from '../core/core.ts';
import type { Whereabouts } from '../core/pane.ts';
import type { TerminalAccess, Terminals } from '../core/terminals.ts';
import { plainText } from '../core/typing.ts';
import { FarhandError } from '../protocol/errors.ts';
import type { Size, Terminal } from '../protocol/terminals.ts';
import { lastingEnvironment } from '../system/launch-record.ts';
import { Audience } from './audience.ts';
import type { Host } from './host.ts';
import { type Entry, Launched } from './launched.ts';
import { lastLines } from './picture.ts';
import { withoutSuspend } from './suspend-key.ts';
import { socketOf } from './tmux.ts';
import { type UserPane, userPanes } from './user-panes.ts';

export type Directory = Omit<Terminals, 'pane'> & TerminalAccess & { host(id: string): Host };

const THEIRS = 'That pane belongs to your own tmux, so Farhand neither resizes nor ends it.';

function loginShell(): [string, ...string[]] {
  if (process.platform === 'win32') return [process.env.COMSPEC ?? 'C:\\Windows\\System32\\cmd.exe'];
  return [process.env.SHELL || userInfo().shell || '/bin/sh', '-l'];
}

/** Every terminal by id: those that Farhand launched, and the panes of the user's own tmux. */
export async function openDirectory(core: Core, run: string): Promise<Directory> {
  const launched = new Launched(run);
  await launched.recover();
  const startingShells = new Map<string, Promise<Terminal>>();

  const places = (): (Whereabouts & { id: string })[] =>
    core.store.state.sessions.map(({ id }) => ({ id, ...core.helms.find(id)?.whereabouts }));
  const describe = ({ terminal, host: { exitCode } }: Entry): Terminal => {
    const inside = places().findLast((place) => !place.TMUX_PANE && place.FARHAND_TERMINAL === terminal.id)?.id;
    return { ...terminal, exitCode, ...(inside && { [terminal.kind === 'shell' ? 'guestId' : 'sessionId']: inside }) };
  };
  const own = (): Terminal[] => [...launched.entries.values()].map(describe);
  const panes = async (): Promise<UserPane[]> => {
    const found = await userPanes(places().flatMap(({ TMUX }) => socketOf(TMUX) ?? []));
    const known = places();
    for (const { terminal, socket, pane } of found)
      terminal.sessionId = known.findLast(({ TMUX, TMUX_PANE }) => TMUX_PANE === pane && socketOf(TMUX) === socket)?.id;
    return found;
  };
  const userPane = async (id: string): Promise<UserPane | undefined> =>
    id.startsWith('pane-') ? (await panes()).find(({ terminal }) => terminal.id === id) : undefined;
  const notTheirs = async (id: string): Promise<void> => {
    if (await userPane(id)) throw new FarhandError('conflict', THEIRS);
  };
  /** Farhand is a client of the user's tmux only for as long as the work takes. */
  const withHost = async <Value>(id: string, work: (host: Host) => Value | Promise<Value>): Promise<Value> => {
    const visit = (await userPane(id))?.open();
    try {
      return await work(visit ?? launched.find(id).host);
    } finally {
      await visit?.close();
    }
  };
  const running = (host: Host): Host => {
    if (host.exitCode !== undefined) throw new FarhandError('conflict', 'The program in this terminal has ended.');
    return host;
  };
  /** Pasted text cannot end its own paste, and its lines end as typed ones do. */
  const pasteable = (text: string): string => plainText(`.${text}.`).slice(1, -1).replaceAll('\n', '\r');
  const typeable = (id: string, keys: string | Buffer): Buffer =>
    launched.entries.get(id)?.terminal.kind === 'agent' ? withoutSuspend(keys) : Buffer.from(keys);
  const startShell = async (sessionId: string, size?: Size): Promise<Terminal> => {
    const { cwd, project } = await core.sessions.find(sessionId);
    const shells = own().filter((other) => other.kind === 'shell' && other.sessionId === sessionId);
    const open = shells.find(({ exitCode }) => exitCode === undefined);
    if (open) return open;
    await Promise.all(shells.map(({ id }) => launched.kill(id)));
    const { SSH_AUTH_SOCK } = process.env;
    const env = { LANG: 'C.UTF-8', ...lastingEnvironment(process.env), ...(SSH_AUTH_SOCK && { SSH_AUTH_SOCK }) };
    return launched.start({
      kind: 'shell',
      title: `Shell in ${project}`,
      cwd,
      command: loginShell(),
      env,
      sessionId,
      size,
    });
  };

  return {
    start: (spec) => launched.start(spec),
    replace: (id, spec) => launched.replace(id, spec),
    exited: (id) => launched.exited(id),
    kill: (id) => notTheirs(id).then(() => launched.kill(id)),
    host: (id) => launched.find(id).host,
    launched: async () => own(),
    list: async () => [...own(), ...(await panes()).map(({ terminal }) => terminal)],
    get: async (id) => (await userPane(id))?.terminal ?? describe(launched.find(id)),
    shell(sessionId, size) {
      const starting =
        startingShells.get(sessionId) ?? startShell(sessionId, size).finally(() => startingShells.delete(sessionId));
      startingShells.set(sessionId, starting);
      return starting;
    },
    input: (id, data, paste) =>
      withHost(id, (host) => (paste ? running(host).paste(pasteable(data)) : running(host).write(typeable(id, data)))),
    resize: (id, size) => notTheirs(id).then(() => running(launched.find(id).host).resize?.(size)),
    text: (id, lines) => withHost(id, async (host) => lastLines(await host.picture(lines), lines)),
    async watch(id, viewer) {
      const visit = (await userPane(id))?.open();
      const viewing = (visit ? new Audience(visit) : launched.find(id).audience).join(viewer);
      return {
        ...viewing,
        input: (data, paste) => viewing.input(paste ? pasteable(String(data)) : typeable(id, data), paste),
        close() {
          viewing.close();
          void visit?.close();
        },
      };
    },
  };
}
