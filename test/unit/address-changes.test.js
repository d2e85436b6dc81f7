import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { connect } from 'node:tls';
import { expect, test, vi } from 'vitest';
import { readCertificate } from '../../src/network/certificate.ts';
import { Exposure } from '../../src/network/exposure.ts';
import { Listeners } from '../../src/network/listeners.ts';
import { Expose } from '../../src/protocol/expose.ts';
import { later } from '../support/clean-up.js';
import { freePort, serve } from '../support/loopback.js';
import { memoryCore } from '../support/memory-core.js';
import { issueCertificate } from '../support/nginx.js';
import { http } from '../support/phone.js';
import { systemProgram } from '../support/programs.js';
import { sandbox } from '../support/sandbox.js';
import { tunnelPrograms } from '../support/tunnel-programs.js';

/** Only Linux answers on all of 127.0.0.x. */
const onLinux = test.runIf(process.platform === 'linux');
const LOOPBACK = { ip: '127.0.0.1', kind: 'loopback' };
const HOME = { ip: '127.0.0.2', kind: 'lan' };
const CAFE = { ip: '127.0.0.3', kind: 'lan' };
const TAILNET = { ip: '127.0.0.4', kind: 'tailscale' };

async function laptop() {
  const box = await sandbox();
  const programs = tunnelPrograms(box.top);
  vi.stubEnv('PATH', `${programs.folder}:${dirname(systemProgram('mkcert'))}`).stubEnv('HOME', box.home);
  later(() => vi.unstubAllEnvs());
  const { core } = memoryCore();
  const server = createServer((_, response) => response.end('here'));
  let addresses = [];
  const listeners = new Listeners(
    '',
    box.port,
    () => addresses,
    (socket) => exposure.accept(socket),
  );
  const exposure = new Exposure(core, listeners, () => server, join(box.top, 'expose'));
  const moveTo = async (...next) => {
    addresses = next;
    await listeners.sync(core.log);
    await exposure.upkeep();
  };
  later(moveTo);
  return { box, core, exposure, moveTo, at: ({ ip }, scheme = 'http') => `${scheme}://${ip}:${box.port}` };
}

onLinux('the daemon follows new Wi-Fi and Tailscale coming up', async () => {
  const { exposure, moveTo, at } = await laptop();
  const urls = () => exposure.urls().map(({ url }) => url);
  await moveTo(HOME, LOOPBACK);
  expect(urls()).toEqual([at(HOME)]);
  expect(exposure.hostNames()).not.toContain('laptop.tail1234.ts.net');

  await moveTo(TAILNET, CAFE, LOOPBACK);
  expect(urls()).toEqual([at(TAILNET), at(CAFE)]);
  expect((await http(at(CAFE))).body).toBe('here');
  await expect(http(at(HOME))).rejects.toThrow('ECONNREFUSED');
  expect(exposure.hostNames()).toContain('laptop.tail1234.ts.net');
  expect(exposure.tailnetAddresses()).toEqual([TAILNET.ip]);

  await moveTo(LOOPBACK);
  expect(urls()).toEqual([at(LOOPBACK)]);
});

onLinux('mkcert’s certificate follows the address, and phones hear of it once', async () => {
  const { box, core, exposure, moveTo, at } = await laptop();
  await moveTo(HOME, LOOPBACK);
  await exposure.use(Expose.parse({ mode: 'mkcert', caRoot: join(box.top, 'ca') }));
  await moveTo(CAFE, LOOPBACK);
  await moveTo(CAFE, LOOPBACK);
  expect(exposure.urls()[0].url).toBe(at(CAFE, 'https'));
  const socket = connect({ host: CAFE.ip, port: box.port, ca: exposure.rootCertificate() });
  await once(socket, 'secureConnect');
  socket.destroy();
  const told = core.store.state.alerts.map(({ body }) => body);
  expect(told.map((body) => body.split('\n')[0])).toEqual([at(CAFE, 'https'), at(HOME, 'https')]);
  expect(told[0]).toContain(`${at(CAFE)}/api/move`);
});

test('a port that is taken is reported once, and used when it is free', async () => {
  const other = await serve(() => {}, await freePort());
  let addresses = [LOOPBACK];
  const listeners = new Listeners('', other.port, () => addresses, vi.fn());
  const log = { info: vi.fn(), error: vi.fn() };
  await expect(listeners.sync()).rejects.toThrow('in use by another program');
  await listeners.sync(log);
  await listeners.sync(log);
  expect(log.error).toHaveBeenCalledOnce();
  expect(() => listeners.loopbackUrl()).toThrow('listen on loopback');
  await other.close();
  await listeners.sync(log);
  expect(listeners.loopbackUrl()).toBe(other.url);
  addresses = [];
  await listeners.sync(log);
});

test('a certificate that is out of date is refused', async () => {
  const { cert, key } = issueCertificate(await sandbox(), ['localhost']);
  const year = 365 * 86_400_000;
  const now = Date.now();
  later(() => vi.useRealTimers());
  vi.setSystemTime(now + 5 * year);
  await expect(readCertificate(cert, key)).rejects.toThrow('expired on');
  vi.setSystemTime(now - year);
  await expect(readCertificate(cert, key)).rejects.toThrow('not valid before');
});
