import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { ROOT } from './sandbox.js';

/** Packs the built project and installs the tarball in the sandbox. npm keeps its own settings; Farhand is not run. */
export function installPacked(box) {
  const npm = (...args) =>
    execFileSync('npm', [...args, '--ignore-scripts', '--silent'], { cwd: ROOT, encoding: 'utf8' });
  const tarball = join(box.top, npm('pack', '--pack-destination', box.top).trim().split('\n').at(-1));
  const folder = join(box.top, 'installed here');
  npm('install', '--prefix', folder, '--no-audit', '--prefer-offline', tarball);
  return { folder, command: join(folder, 'node_modules/.bin/farhand') };
}
