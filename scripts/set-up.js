/** Makes a clone ready to run: installs and builds whatever is missing or older than its sources. */
import { execSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

if (changedAt('package-lock.json') > changedAt('node_modules/.package-lock.json')) {
  run('npm ci --include=dev --ignore-scripts --no-audit --no-fund');
}
const sources = ['src', 'web', 'hooks', 'scripts'].flatMap((folder) => [
  folder,
  ...readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
]);
const builtAt = changedAt('dist/build.json');
if ([...sources, 'package.json', 'package-lock.json', 'vite.config.js'].some((path) => changedAt(path) > builtAt)) {
  run('npm run --silent build');
}
