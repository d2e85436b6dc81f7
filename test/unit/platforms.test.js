/** The macOS and Windows branches. These tests run on all three systems. */
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { dial, inFolder, Stuck } from '../../hooks/private-socket.ts';
import { newEndpoint } from '../../src/server/private-socket.ts';
import { whenFree } from '../../src/system/files.ts';
import { behindShim, copiesIn } from '../../src/system/find-program.ts';
import { gitBashPlaces } from '../../src/system/hook-shell.ts';
import { daemonAnswers, lastingEnvironment, providerEnvironment } from '../../src/system/launch-record.ts';
import { batchLauncher } from '../../src/system/launcher.ts';
import { isOtherUser } from '../../src/system/peer-user.ts';
import { launchdAgent } from '../../src/system/service/launchd.ts';
import { logonTask } from '../../src/system/service/logon-task.ts';
import { scratchFolder } from '../support/scratch-folder.js';

function write(path, text = '') {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode: 0o755 });
  return path;
}

test('a file that Windows reports busy is tried again, but not for ever and not elsewhere', () => {
  const failing = (times, code) => () => {
    if (times-- > 0) throw Object.assign(new Error(code), { code });
    return 'replaced';
  };
  expect(whenFree(failing(3, 'EPERM'), 'win32')).toBe('replaced');
  expect(() => whenFree(failing(Infinity, 'EBUSY'), 'win32')).toThrow('EBUSY');
  expect(() => whenFree(failing(1, 'ENOSPC'), 'win32')).toThrow('ENOSPC');
  expect(() => whenFree(failing(1, 'EPERM'), 'darwin')).toThrow('EPERM');
});

test('a program is taken from PATH and never from the current folder', async () => {
  const [top, before] = [scratchFolder(), process.cwd()];
  const name = process.platform === 'win32' ? 'tool.exe' : 'tool';
  const [wanted] = ['Program Files', 'project'].map((folder) => write(join(top, folder, name)));
  process.chdir(join(top, 'project'));
  const found = await copiesIn(['', `"${dirname(wanted)}"`].join(delimiter), 'tool').finally(() =>
    process.chdir(before),
  );
  expect(found.map((path) => path.toLowerCase())).toEqual([wanted.toLowerCase()]);
});

test('npm’s batch file is passed over for the program behind it', async () => {
  const npm = scratchFolder();
  const native = write(join(npm, 'a.CMD'), '@ECHO off\r\n"%dp0%\\node_modules\\@a\\b\\bin\\a.exe"   %*\r\n');
  expect(await behindShim(native)).toBe(join(npm, 'node_modules/@a/b/bin/a.exe'));
  const script = write(join(npm, 'b.cmd'), 'IF EXIST "%dp0%\\node.exe" (\r\n)\r\n"%_prog%"  "%dp0%\\cli.js" %*\r\n');
  expect(await behindShim(script)).toBe(script);
});

test('Git Bash is looked for where Claude Code looks', () => {
  const gits = ['D:\\Tools\\Git\\cmd\\git.EXE', 'E:\\Git\\mingw64\\bin\\git.exe'];
  expect(gitBashPlaces({ CLAUDE_CODE_GIT_BASH_PATH: 'F:\\bash.exe' }, gits)).toEqual([
    'F:\\bash.exe',
    'C:\\Program Files\\Git\\bin\\bash.exe',
    'C:\\Program Files (x86)\\Git\\bin\\bash.exe',
    'D:\\Tools\\Git\\bin\\bash.exe',
    'E:\\Git\\bin\\bash.exe',
  ]);
});

test('a restarted daemon keeps what Windows programs and providers need, however it is spelled', () => {
  const system = { Path: 'a', SystemRoot: 'b', ComSpec: 'c', 'ProgramFiles(x86)': 'd', ProgramData: 'e' };
  const provider = { AWS_PROFILE: 'work', NGROK_AUTHTOKEN: 'dummy', https_proxy: 'f' };
  const all = { ...system, ...provider, GITHUB_TOKEN: 'dummy' };
  expect([lastingEnvironment(all), providerEnvironment(all)]).toEqual([system, provider]);
});

test('launchers and services keep odd paths as text', () => {
  const lines = batchLauncher('C:\\100% a&b\\node.exe', 'abc').split('\r\n');
  expect(lines).toContain('set "FARHAND_NODE=C:\\100%% a&b\\node.exe"');
  expect(lines.at(-2)).toMatch(/^endlocal & goto .* "%~dp0\.\.\\app\\abc\\cli\.cjs" %\*$/);
  expect(logonTask('C:\\Zoë & <co>').content.toString('utf16le')).toContain('>C:\\Zoë &#38; &#60;co&#62;</');
  expect(String(launchdAgent(['/Application Support/a&b']).content)).toContain('>/Application Support/a&#38;b</');
});

test('a frozen daemon behind a pipe counts as running, and keeps nobody waiting', async () => {
  const run = scratchFolder();
  const endpoint = { ...newEndpoint(), secret: 'dummy' };
  const frozen = createServer((socket) => socket.on('error', () => {}).resume());
  await once(
    inFolder(run, () => frozen.listen(endpoint.address)),
    'listening',
  );
  const [answers, failure] = await Promise.all([daemonAnswers(run, endpoint), dial(run, endpoint).catch((why) => why)]);
  expect([answers, failure]).toEqual([true, expect.any(Stuck)]);
  await once(
    inFolder(run, () => frozen.close()),
    'close',
  );
  expect(await daemonAnswers(run, endpoint)).toBe(false);
});

test('another user’s loopback connection is told from one’s own', async () => {
  const row = (uid) => `   1: 0100007F:C350 0100007F:0FA0 01 00000000:00000000 00:00000000 00000000  ${uid}   0 77 1\n`;
  const ports = { localPort: 4000, remotePort: 50_000 };
  expect([1001, 1000, 0].map((uid) => isOtherUser(ports, row(uid), 1000))).toEqual([true, false, false]);
  expect(isOtherUser({ ...ports, remotePort: 50_001 }, row(1001), 1000)).toBe(false);

  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect(server.address().port, '127.0.0.1').on('error', () => {});
  onTestFinished(() => {
    client.destroy();
    server.close();
  });
  expect(isOtherUser((await once(server, 'connection'))[0])).toBe(false);
});
