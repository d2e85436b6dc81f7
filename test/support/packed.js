import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './sandbox.js';

/** Packs the built project and installs the tarball in the sandbox. npm keeps its own settings; Farhand is not run. */
export function installPacked(box) {
  // npm 10 runs `prepare` whatever it is told, which would rebuild dist/ under the other tests.
  const copy = join(box.top, 'to pack');
  for (const part of ['bin', 'dist']) cpSync(join(ROOT, part), join(copy, part), { recursive: true });
  const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  writeFileSync(join(copy, 'package.json'), JSON.stringify(manifest));
  const npm = (...args) =>
    execFileSync('npm', [...args, '--ignore-scripts', '--silent'], { cwd: copy, encoding: 'utf8' });
  const tarball = join(box.top, npm('pack', '--pack-destination', box.top).trim().split('\n').at(-1));
  const folder = join(box.top, 'installed here');
  npm('install', '--prefix', folder, '--no-audit', '--prefer-offline', tarball);
  return { folder, command: join(folder, 'node_modules/.bin/farhand') };
}
