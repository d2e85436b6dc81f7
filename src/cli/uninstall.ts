import { rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { loadAgents } from '../agents/known.ts';
import { launcherPath } from '../system/launcher.ts';
import { farhandPaths } from '../system/paths.ts';
import { removeService, serviceFor } from '../system/service/install.ts';
import { OwnTmux } from '../terminal/own-tmux.ts';
import { runningTerminals } from './attach.ts';
import { confirmEnding } from './fragile-terminals.ts';
import { remove as removeSkill } from './skill.ts';
import { stopDaemon } from './stop.ts';

export async function uninstall({ purge, force }: { purge?: boolean; force?: boolean }): Promise<void> {
  const paths = farhandPaths();
  if (!force) await confirmEnding('Uninstalling', await runningTerminals().catch(() => []), 'farhand uninstall');
  // A service manager that cannot be reached must not keep the hooks in.
  await removeService(serviceFor(paths), paths).then(
    (removed) => removed && console.log('The service is removed.'),
    (error: Error) => console.log(`The service’s file is deleted, but ${error.message}`),
  );
  await stopDaemon(false);
  await new OwnTmux(paths.run).kill();
  const setUps = await loadAgents(({ setUp }) => setUp());
  // One agent's damaged file must not keep the hooks in another's.
  const results = await Promise.allSettled([...setUps.values()].map((setUp) => setUp.uninstall(paths)));
  for (const result of results) if (result.status === 'fulfilled' && result.value) console.log(result.value);
  for (const result of results) if (result.status === 'rejected') throw result.reason;
  await removeSkill({ quiet: true });
  const own = [...new Set([paths.data, dirname(paths.config), dirname(paths.log)])];
  for (const path of purge ? own : [paths.app, paths.hookScript, paths.run, launcherPath(paths)]) {
    // Windows keeps a folder until the processes in it have ended, and only the async call waits for that.
    await rm(path, { recursive: true, force: true, maxRetries: 10 });
  }
  if (purge) console.log('Its settings, devices, history and logs are deleted.');
  else console.log('Its settings, devices and history are kept. `farhand uninstall --purge` deletes those too.');
}
