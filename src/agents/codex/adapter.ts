import { dirname } from 'node:path';
import type { Agent } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import type { SetFlags } from '../../system/flags.ts';
import { hookedFiles } from '../../system/guest-hooks.ts';
import type { Paths } from '../../system/paths.ts';
import { hookWatch } from '../hook-watch.ts';
import { CodexAgent } from './agent.ts';
import { configFile, hookTrouble } from './hook-trouble.ts';
import { codexHome, hookFile } from './install.ts';

export function open(core: Core, paths: Paths, setFlags: SetFlags): Agent {
  const homes = new Set([codexHome(), ...hookedFiles(hookFile(paths)).map((file) => dirname(file))]);
  return new CodexAgent(core, [...homes], setFlags);
}

/** Someone who has Codex and does not use it is not reminded to trust its hooks. */
export const watchHooks = (core: Core, paths: Paths): (() => void) =>
  hookWatch(core, hookFile(paths), (projects) =>
    projects.length
      ? { files: [configFile()], trouble: () => hookTrouble(paths) }
      : { files: [], trouble: () => undefined },
  );
