import type { Core } from '../core/core.ts';
import type { Pane, Whereabouts } from '../core/pane.ts';
import type { TerminalAccess, Terminals } from '../core/terminals.ts';
import type { Paths } from '../system/paths.ts';
import type { Directory } from './directory.ts';
import { tmuxPane } from './tmux-pane.ts';

export type AllTerminals = Terminals & TerminalAccess & { findPane(whereabouts: Whereabouts): Pane | undefined };

/** Loads nothing, and asks tmux nothing, until a terminal is first wanted. */
export function openTerminals(core: Core, paths: Paths): AllTerminals {
  let loading: Promise<Directory> | undefined;
  const all = (): Promise<Directory> =>
    (loading ??= import('./directory.ts').then(({ openDirectory }) => openDirectory(core, paths.run)));
  const pane = (id: string): Pane => {
    const real = async (): Promise<Pane> => (await all()).host(id).pane;
    return {
      runs: (pid) =>
        real().then(
          (found) => found.runs(pid),
          () => false,
        ),
      screen: async () => (await real()).screen(),
      write: async (input) => (await real()).write(input),
    };
  };
  return {
    pane,
    // A launched program never has TMUX_PANE, unless the user's tmux runs inside its terminal.
    findPane: (place) => tmuxPane(place) ?? (place.FARHAND_TERMINAL ? pane(place.FARHAND_TERMINAL) : undefined),
    start: async (spec) => (await all()).start(spec),
    replace: async (id, spec) => (await all()).replace(id, spec),
    list: async () => (await all()).list(),
    launched: async () => (await all()).launched(),
    get: async (id) => (await all()).get(id),
    exited: async (id) => (await all()).exited(id),
    kill: async (id) => (await all()).kill(id),
    shell: async (sessionId, size) => (await all()).shell(sessionId, size),
    input: async (id, data, paste) => (await all()).input(id, data, paste),
    resize: async (id, size) => (await all()).resize(id, size),
    text: async (id, lines) => (await all()).text(id, lines),
    watch: async (id, viewer) => (await all()).watch(id, viewer),
  };
}
