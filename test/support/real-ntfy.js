import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';
import { later } from './clean-up.js';
import { freePort } from './loopback.js';
import { http } from './phone.js';
import { CACHE } from './programs.js';
import { until } from './until.js';

const NTFY = which.sync('ntfy', { nothrow: true, path: process.env.PATH + delimiter + join(CACHE, 'ntfy/bin') });

/** Whether the tests that need ntfy must be left out. In CI they never are. */
export function lacksNtfy() {
  const fix = `Install it with: micromamba create -y -p "${join(CACHE, 'ntfy')}" -c conda-forge ntfy`;
  if (!NTFY && process.env.CI === 'true') throw new Error(`The tests need ntfy. ${fix}`);
  if (!NTFY) process.stderr.write(`\nntfy is not installed, so what needs a real ntfy server is left out. ${fix}\n`);
  return !NTFY;
}

/** A real ntfy server on loopback. A `locked` one refuses everyone but the holder of `token`. */
export async function realNtfy({ locked } = {}) {
  const home = mkdtempSync(join(tmpdir(), 'fh-ntfy-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const config = join(home, 'server.yml');
  const settings = {
    'listen-http': `127.0.0.1:${port}`,
    'cache-file': join(home, 'cache.db'),
    'visitor-request-limit-exempt-hosts': '127.0.0.1',
    ...(locked && { 'auth-file': join(home, 'auth.db'), 'auth-default-access': 'deny-all' }),
  };
  writeFileSync(config, JSON.stringify(settings));
  const env = { HOME: home, NTFY_CONFIG_FILE: config, NTFY_PASSWORD: 'dummy' };
  const admin = (...args) => execFileSync(NTFY, args, { env, encoding: 'utf8', stdio: 'pipe' });
  let child;
  const ntfy = {
    url,
    admin,
    async start() {
      child = spawn(NTFY, ['serve'], { env, stdio: 'ignore' });
      await until(() => http(`${url}/v1/health`).catch(() => false), 'ntfy to start');
    },
    stop: () => child.kill('SIGKILL') && once(child, 'exit'),
    /** Subscribes as the app does. `events` fills as they come. */
    async subscribe(topic) {
      const headers = ntfy.token && { authorization: `Bearer ${ntfy.token}` };
      const call = get(`${url}/${topic}/json?since=all`, { headers }).on('error', () => {});
      const [response] = await once(call, 'response');
      later(() => call.destroy());
      const events = [];
      createInterface(response)
        .on('line', (line) => events.push({ ...JSON.parse(line), heardAt: performance.now() }))
        .on('error', () => {});
      const next = (fits) =>
        until(
          () => events.find(fits),
          () => `${fits} among ${JSON.stringify(events)}`,
        );
      return {
        events,
        alert: (text) => next(({ title, message }) => `${title} ${message}`.includes(text)),
        cleared: (alert) => next(({ event, sequence_id: id }) => event === 'message_clear' && id === alert.sequence_id),
      };
    },
  };
  later(async () => {
    await ntfy.stop();
    rmSync(home, { recursive: true });
  });
  await ntfy.start();
  if (locked) {
    admin('user', 'add', '--role=admin', 'owner');
    [ntfy.token] = admin('token', 'add', 'owner').match(/tk_\w+/);
  }
  return ntfy;
}

/** Does what the app does when a button is tapped. */
export function press(alert, label) {
  const { url, method, headers, body } = alert.actions.find((action) => action.label === label);
  return http(url, { method, headers, body });
}
