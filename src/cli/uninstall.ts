import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { claudeHome, uninstallHooks } from '../agents/claude/install.ts';
import { farhandPaths } from '../system/paths.ts';
import { stopDaemon } from './stop.ts';

export async function uninstall({ purge }: { purge?: boolean }): Promise<void> {
  const paths = farhandPaths();
  await stopDaemon(false);
  const { settings, changed } = await uninstallHooks({ home: claudeHome(), paths });
  console.log(changed ? `Farhand's hooks are out of ${settings}.` : `${settings} has no hooks of Farhand's.`);
  const own = [...new Set([paths.data, dirname(paths.config), dirname(paths.log)])];
  for (const path of purge ? own : [paths.app, paths.hookScript, paths.run]) {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
  if (purge) console.log('Its settings, devices, history and logs are deleted.');
  else console.log('Its settings, devices and history are kept. `farhand uninstall --purge` deletes those too.');
}
