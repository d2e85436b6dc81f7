import { chmodSync } from 'node:fs';
import { join, win32 } from 'node:path';
import type { Build } from './build.ts';
import { writePrivate } from './files.ts';
import type { Paths } from './paths.ts';

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** A `farhand` command that outlasts the npx cache, and keeps its path through upgrades. */
export const launcherPath = ({ data }: Paths, platform: string = process.platform): string =>
  join(data, 'bin', platform === 'win32' ? 'farhand.cmd' : 'farhand');

/** Version managers and Homebrew put each Node in a folder named after it, so its successor is a sibling. */
export function shellLauncher(node: string, cli: string): string {
  const siblings = quote(node).replace(/\/v?\d+\.\d+\.\d+[\w.-]*\//, "/'*'/");
  return `#!/bin/sh
# Written by Farhand at each start.
[ -x ${quote(node)} ] && exec ${quote(node)} ${quote(cli)} "$@"
for node in ${siblings} node /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node; do
  case $("$node" --version 2>/dev/null) in
    v20.19.* | v20.[2-9][0-9].* | v2[1-9].* | v[3-9][0-9].*) exec "$node" ${quote(cli)} "$@" ;;
  esac
done
echo 'farhand: needs Node 20.19 or later. See https://nodejs.org.' >&2
exit 1
`;
}

/**
 * cmd reads a script while it runs it, and the command may replace or delete this one. The failing `goto` ends the
 * script first. `$PATH:` keeps cmd from taking a `node` in the current folder.
 */
export function batchLauncher(node: string, buildId: string): string {
  return [
    '@echo off',
    'setlocal DisableDelayedExpansion',
    `set "FARHAND_NODE=${node.replaceAll('%', '%%')}"`,
    'if not exist "%FARHAND_NODE%" for %%n in (node.exe) do set "FARHAND_NODE=%%~$PATH:n"',
    'if not defined FARHAND_NODE echo farhand: needs Node 20.19 or later. See https://nodejs.org. 1>&2 & exit /b 1',
    `endlocal & goto :no-such-label 2>nul || title %COMSPEC% & "%FARHAND_NODE%" "%~dp0${win32.join('..', 'app', buildId, 'cli.cjs')}" %*`,
    '',
  ].join('\r\n');
}

export function writeLauncher(paths: Paths, { id, folder }: Build): void {
  const [path, node] = [launcherPath(paths), process.execPath];
  const windows = process.platform === 'win32';
  writePrivate(path, windows ? batchLauncher(node, id) : shellLauncher(node, join(folder, 'cli.cjs')));
  chmodSync(path, 0o700);
}

/** The launcher as it is typed in a POSIX shell. */
export function launcherCommand(paths: Paths): string {
  const path = launcherPath(paths);
  return /^[\w./-]+$/.test(path) ? path : quote(path);
}
