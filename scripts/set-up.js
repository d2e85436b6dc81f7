/** Makes a clone ready to run: installs and builds whatever is missing or older than its sources. */
import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, statSync } from 'node:fs';

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

const packagesIn = (lock) => (changedAt(lock) ? JSON.parse(readFileSync(lock, 'utf8')).packages : {});

const installed = packagesIn('node_modules/.package-lock.json');
const wanted = Object.entries(packagesIn('package-lock.json')).filter(([path, { optional }]) => path && !optional);
if (wanted.some(([path, { version }]) => installed[path]?.version !== version)) {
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
