import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { freePort, serve } from '../support/loopback.js';
import { installPacked } from '../support/packed.js';
import { BIN, ROOT, run, sandbox, started } from '../support/sandbox.js';

const status = async (box) => JSON.parse(await box.farhand('status', '--json'));

test('start is safe to repeat, and uninstall gives the settings back byte for byte', async () => {
  const box = await sandbox();
  const original = '\uFEFF{\r\n\t"model": "opus"\r\n}';
  box.write(box.settingsPath, original);
  expect(await status(box)).toEqual({ running: false, pid: null, port: null, urls: [] });
  const outputs = await Promise.all([box.farhand(), box.farhand('start'), box.farhand('start')]);
  for (const output of outputs) expect(output).toMatch(new RegExp(`${box.url}[^]*█[^]*#pair=`));
  const running = await status(box);
  expect(running).toEqual({ running: true, pid: box.pid(), port: box.port, urls: [box.url] });
  expect(await box.farhand('start')).toContain('already running');
  expect(await status(box)).toEqual(running);
  expect(await box.farhand('url')).toBe(`${box.url}\n`);

  await box.farhand('uninstall');
  expect(readFileSync(box.settingsPath, 'utf8')).toBe(original);
  expect((await status(box)).running).toBe(false);
  expect((await box.cli('url')).stderr).toContain('not running');
  await box.farhand('uninstall', '--purge');
  expect(existsSync(box.data)).toBe(false);
});

test('a taken port, a broken settings file, a typo and a missing Claude Code each get a clear outcome', async () => {
  const box = await sandbox();
  const squatter = await serve(() => {}, box.port);
  expect(await box.cli('start')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`Port ${box.port} is in use`),
  });
  expect(existsSync(box.settingsPath)).toBe(false);
  await squatter.close();

  box.write(box.settingsPath, '{\n  "model": "opus",\n}');
  expect(await box.cli('start')).toMatchObject({ code: 1, stderr: expect.stringMatching(/line \d, column \d/) });
  expect((await status(box)).running).toBe(false);
  expect((await box.cli('strat')).stderr).toContain('Did you mean start?');
  expect((await box.cli('--port', 'x')).stderr).toContain('A port is a number');

  rmSync(box.settingsPath);
  box.env.PATH = '/nonexistent';
  expect(await box.farhand('start')).toContain('Claude Code was not found');
});

test('config works with and without the daemon, and refuses what it cannot use', async () => {
  const box = await sandbox();
  await box.farhand('config', 'set', 'approvals', 'off');
  await box.farhand('config', 'set', 'allowedHosts', 'a.test, b.test');
  expect(await box.farhand('config', 'get', 'approvals')).toBe('false\n');
  expect(JSON.parse(await box.farhand('config', 'get', 'allowedHosts'))).toEqual(['a.test', 'b.test']);
  expect((await box.cli('config', 'set', 'port', '70000')).stderr).toContain('65535');
  expect((await box.cli('config', 'set', 'prot', '1')).stderr).toContain('no setting named prot');
  expect((await box.cli('config', 'set', '__proto__.x', '1')).code).toBe(1);

  await box.farhand('start');
  const phone = await box.pair();
  const session = playedSession(box);
  expect((await session.ask('Bash', { command: 'make' }).done).stdout).toBe('');
  await box.farhand('config', 'unset', 'approvals');
  session.ask('Bash', { command: 'make' });
  await phone.card();

  writeFileSync(box.configPath, '{"alerts": {"dealy": 3}, "prot": 1}');
  expect((await box.cli('config', 'set', 'away', 'on')).stderr).toMatch(/config.json.*dealy/);
  for (const key of ['prot', 'alerts.dealy']) await box.farhand('config', 'unset', key);
  await box.farhand('config', 'set', 'away', 'on');

  writeFileSync(box.configPath, '{"port": }');
  expect((await box.cli('config', 'set', 'away', 'true')).stderr).toContain('line 1, column 10');
  expect(readFileSync(box.configPath, 'utf8')).toBe('{"port": }');
  expect(await phone.requests()).toHaveLength(1);
});

test('moving to another port keeps an open request', async () => {
  const box = await started();
  const hook = playedSession(box).ask('Bash', { command: 'make' });
  const { id } = await (await box.pair()).card();
  const taken = await serve(() => {});
  expect((await box.cli('start', '--port', String(taken.port))).stderr).toContain(`still running on port ${box.port}`);
  const port = await freePort();
  expect(await box.farhand('start', '--port', String(port))).toContain('has restarted');
  box.url = `http://127.0.0.1:${port}`;
  await (await box.pair()).decide({ id }, { action: 'allow' });
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
});

test('hooks outlive the folder that Farhand was run from, and the Node that ran it', async () => {
  const box = await sandbox();
  const cache = join(box.top, 'npx');
  for (const part of ['bin', 'dist', 'package.json']) cpSync(join(ROOT, part), join(cache, part), { recursive: true });
  await run(process.execPath, [join(cache, 'bin/farhand.js')], { env: box.env });
  const phone = await box.pair();
  await box.crash();
  rmSync(cache, { recursive: true });
  const script = readFileSync(`${box.data}/hook.sh`, 'utf8');
  expect(script).toContain(process.execPath);
  writeFileSync(`${box.data}/hook.sh`, script.replace(process.execPath, join(cache, 'node')));

  const hook = playedSession(box).ask('Bash', { command: 'make' });
  await phone.decide(await phone.card(), { action: 'allow' });
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
  expect((await phone.call('GET', '/')).status).toBe(200);
});

test('--foreground stays until it is interrupted, and --no-hooks leaves the settings alone', async () => {
  const box = await sandbox();
  const child = spawn(process.execPath, [BIN, 'start', '--foreground', '--no-hooks'], { env: box.env });
  const [output] = await once(child.stdout, 'data');
  expect(String(output)).toContain('is running');
  expect(existsSync(box.settingsPath)).toBe(false);
  child.kill('SIGINT');
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(box.pid()).toBeUndefined();
});

test('the packed tarball installs elsewhere and runs', async () => {
  const box = await sandbox();
  expect((await run(installPacked(box).command, [], { env: box.env })).stdout).toContain('is running');
  expect((await (await box.pair()).call('GET', '/')).status).toBe(200);
});
