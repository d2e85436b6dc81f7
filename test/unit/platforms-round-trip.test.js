/** The built product from start to uninstall, with nothing but Node and the shell that runs hooks on this system. */
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hookShell } from '../../src/system/hook-shell.ts';
import { later } from '../support/clean-up.js';
import { freePort } from '../support/loopback.js';
import { connectPhone } from '../support/phone.js';
import { BIN, run } from '../support/sandbox.js';
import { scratchFolder } from '../support/scratch-folder.js';

const WINDOWS = process.platform === 'win32';
const SETTINGS = '\uFEFF{\r\n\t"model": "opus"\r\n}\r\n';
const DATA = { win32: 'Local/farhand/Data', darwin: 'Library/Application Support/farhand' };

async function emptyHome(more) {
  const home = join(scratchFolder(), 'Zoë O’Neil & co');
  const settings = join(home, '.claude', 'settings.json');
  mkdirSync(dirname(settings), { recursive: true });
  writeFileSync(settings, SETTINGS);
  const { SystemRoot, ComSpec, PATHEXT } = process.env;
  const env = {
    ...(WINDOWS && { SystemRoot, ComSpec, PATHEXT }),
    HOME: home,
    USERPROFILE: home,
    APPDATA: join(home, 'Roaming'),
    LOCALAPPDATA: join(home, 'Local'),
    TMUX_TMPDIR: home,
    PATH: join(home, 'no programs'),
    FARHAND_HOST: '127.0.0.1',
    FARHAND_PORT: String(await freePort()),
    ...more,
  };
  const cli = (...args) => run(process.execPath, [BIN, ...args], { env, cwd: home });
  later(() => cli('stop', '--force'));
  return { home, settings, env, cli, status: async () => JSON.parse((await cli('status', '--json')).stdout) };
}

/** Has Node claim to be on Windows. A pipe's name then makes a socket file, which is guarded like the pipe. */
const AS_WINDOWS = {
  NODE_OPTIONS: `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'win32'})`,
};
const ways = [['as this system', {}], ...(WINDOWS ? [] : [['on the Windows branches', AS_WINDOWS]])];

test.each(ways)(
  'start, status, an approval through a crash and uninstall work %s',
  { timeout: 120_000 },
  async (_, way) => {
    const shell = await hookShell();
    const { home, settings, env, cli, status } = await emptyHome({ ...way, CLAUDE_CODE_GIT_BASH_PATH: shell });
    expect(await cli('start')).toMatchObject({ code: 0, stderr: '' });
    const { running, pid, urls } = await status();
    expect(running).toBe(true);
    const phone = await connectPhone(urls[0], JSON.parse((await cli('pair', '--json')).stdout).code, 'Phone');

    const { command } = JSON.parse(readFileSync(settings, 'utf8').slice(1)).hooks.PermissionRequest[0].hooks[0];
    const input = JSON.stringify({
      hook_event_name: 'PermissionRequest',
      session_id: '5b0c1f0e-7c1d-4a57-9d0a-3f6f1f1b2c3d',
      transcript_path: join(home, '.claude', 'projects', 'home', 'session.jsonl'),
      cwd: home,
      tool_name: 'Bash',
      tool_input: { command: 'echo é' },
    });
    const hook = run(shell, ['-c', command], { env: { ...env, CLAUDE_CODE_ENTRYPOINT: 'cli' }, input });
    const open = () =>
      phone.get('/api/requests').then(
        ({ requests }) => requests,
        () => [],
      );
    await expect.poll(open).toHaveLength(1);
    // A restarted daemon would not claim to be on Windows.
    if (way !== AS_WINDOWS) {
      process.kill(pid, 'SIGKILL');
      await expect.poll(async () => (await status()).pid ?? pid, { timeout: 40_000 }).not.toBe(pid);
      await expect.poll(open).toHaveLength(1);
    }
    const [{ id }] = await open();
    expect((await phone.call('POST', `/api/requests/${id}/decision`, { action: 'allow' })).status).toBe(200);
    expect(JSON.parse((await hook).stdout).hookSpecificOutput.decision.behavior).toBe('allow');

    const data = join(home, DATA[way === AS_WINDOWS ? 'win32' : process.platform] ?? '.local/share/farhand');
    expect(existsSync(data)).toBe(true);
    const uninstall = ['uninstall', '--purge'];
    const launcher = `""${join(data, 'bin', 'farhand.cmd')}" ${uninstall.join(' ')}"`;
    const done = WINDOWS
      ? run(env.ComSpec, ['/d', '/s', '/c', launcher], { env, cwd: home, windowsVerbatimArguments: true })
      : cli(...uninstall);
    expect(await done).toMatchObject({ code: 0, stderr: '' });
    expect([readFileSync(settings, 'utf8'), existsSync(data), (await status()).running]).toEqual([
      SETTINGS,
      false,
      false,
    ]);
    expect(await run(shell, ['-c', command], { env, input })).toEqual({ code: 0, stdout: '', stderr: '' });
  },
);

test.runIf(!WINDOWS)('Windows without Git Bash gets no hooks, since PowerShell would reject each one', async () => {
  const { settings, cli, status } = await emptyHome(AS_WINDOWS);
  expect(await cli('start')).toMatchObject({ code: 1, stderr: expect.stringContaining('need Git Bash') });
  expect([readFileSync(settings, 'utf8'), (await status()).running]).toEqual([SETTINGS, false]);
});
