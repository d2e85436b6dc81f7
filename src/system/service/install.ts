import { rmSync } from 'node:fs';
import { FarhandError } from '../../protocol/errors.ts';
import { readIfThere, writePrivate } from '../files.ts';
import { launcherPath } from '../launcher.ts';
import type { Paths } from '../paths.ts';
import { type Definition, MARK } from './definition.ts';
import { launchdAgent } from './launchd.ts';
import { logonTask } from './logon-task.ts';
import { recordPath, writeRecord } from './record.ts';
import { systemdUnit } from './systemd.ts';

export function serviceFor(paths: Paths, platform: string = process.platform): Definition {
  if (platform === 'win32') return logonTask(paths.data);
  const command = [launcherPath(paths, platform), 'service', 'run', recordPath(paths)];
  // systemd refuses a program whose own path has quotes or backslashes in it.
  return platform === 'darwin' ? launchdAgent(command) : systemdUnit(['/bin/sh', ...command]);
}

function writer({ file }: Definition): 'farhand' | 'user' | undefined {
  const bytes = readIfThere(file);
  return bytes && (bytes.includes(MARK) || bytes.includes(MARK, 0, 'utf16le') ? 'farhand' : 'user');
}

export const isInstalled = (service: Definition): boolean => writer(service) === 'farhand';

/** The daemon must be running: the service will start it the same way. */
export async function installService(service: Definition, paths: Paths): Promise<void> {
  const before = writer(service);
  if (before === 'user') {
    throw new FarhandError('file', `${service.file} is not Farhand’s, and was left as it is. Move it and try again.`);
  }
  writeRecord(paths);
  writePrivate(service.file, service.content);
  try {
    await service.load();
  } catch (error) {
    if (!before) await removeService(service, paths).catch(() => {});
    const instead = `To do without a ${service.kind}, have something run this at login: ${launcherPath(paths)} start`;
    throw new FarhandError('outside', `${(error as Error).message}\n${instead}`);
  }
}

/** Resolves to whether there was one. The record goes first, which tells the service to leave the daemon running. */
export async function removeService(service: Definition, paths: Paths): Promise<boolean> {
  rmSync(recordPath(paths), { force: true });
  if (!isInstalled(service)) return false;
  await service.unload().finally(() => rmSync(service.file));
  return true;
}
