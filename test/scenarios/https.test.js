import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { request } from 'node:https';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import WebSocket from 'ws';
import { LAN_HOST, lanUrl, pairedPage } from '../support/browser.js';
import { issueCertificate, nginx } from '../support/nginx.js';
import { http } from '../support/phone.js';
import { systemProgram } from '../support/programs.js';
import { sandbox, started } from '../support/sandbox.js';
import { until } from '../support/until.js';

/** One call that verifies the certificate. Whatever the name in the URL, it goes to loopback. */
async function https(url, ca, { body, headers, method } = {}) {
  const lookup = (_name, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]);
  const type = body && { 'content-type': 'application/json' };
  const call = request(url, { ca, lookup, method, agent: false, headers: { ...type, ...headers } });
  const [response] = await once(call.end(JSON.stringify(body)), 'response');
  const { fingerprint256 } = response.socket.getPeerCertificate();
  return { status: response.statusCode, headers: response.headers, body: await text(response), fingerprint256 };
}

/** Pairs by the QR code's address as a browser would, then uses the control role and the live socket. */
async function expectControl(box, origin, ca) {
  const { url, code } = await box.code('control');
  expect(url).toBe(`${origin}/#pair=${code}`);
  const paired = await https(`${origin}/api/pair`, ca, { method: 'POST', body: { code }, headers: { origin } });
  const [setCookie] = paired.headers['set-cookie'];
  expect(setCookie).toMatch(/^__Host-farhand=.*; Secure/);
  const headers = { cookie: setCookie.split(';')[0], origin };
  const set = (body, more) =>
    https(`${origin}/api/settings`, ca, { method: 'PATCH', body, headers: { ...headers, ...more } });
  expect((await set({ away: true })).status).toBe(200);
  expect((await set({ 'expose.mode': 'off' })).status).toBe(403);
  expect((await set({ away: false }, { origin: origin.replace('https', 'http') })).status).toBe(403);
  const socket = new WebSocket(`${origin.replace('http', 'ws')}/api/live`, { ca, headers });
  const [snapshot] = await once(socket, 'message');
  socket.terminate();
  expect(JSON.parse(snapshot)).toMatchObject({ me: { role: 'control' }, state: { away: true } });
}

test('mkcert: HTTPS and HTTP share the port, and the phone can fetch the root certificate', async () => {
  const box = await sandbox();
  box.env.PATH += `:${dirname(systemProgram('mkcert'))}`;
  await box.farhand('start');
  expect((await http(`${box.url}/rootCA.pem`)).status).toBe(404);
  box.env.CAROOT = join(box.top, 'my ca');
  const said = await box.farhand('expose', 'mkcert');
  const ca = (await http(`${box.url}/rootCA.pem`)).body;
  expect(ca).toBe(readFileSync(join(box.env.CAROOT, 'rootCA.pem'), 'utf8'));
  expect(said).toContain(new X509Certificate(ca).fingerprint256);

  for (const bytes of ['', '\x16\x03\x01\x00\x02no'])
    await once(connect(box.port, '127.0.0.1').end(bytes).resume(), 'close');
  const origin = `https://127.0.0.1:${box.port}`;
  await expectControl(box, origin, ca);
  const plain = await box.pair();
  expect((await plain.live()).messages[0].type).toBe('snapshot');

  await box.farhand('stop');
  delete box.env.CAROOT;
  await box.farhand('start');
  await until(async () => (await box.farhand('url')).startsWith(origin));
  expect((await https(`${origin}/api/sessions`, ca)).status).toBe(401);
});

test('a certificate of the user’s own is checked, served and reloaded', async () => {
  const box = await started();
  const site = issueCertificate(box, ['*.example.test', 'desk.example.test']);
  const renewed = issueCertificate(box, ['*.example.test', 'desk.example.test'], 'renewed');
  const expose = (cert, key, ...more) => box.cli('expose', 'cert', '--cert', cert, '--key', key, ...more);
  expect((await expose(site.cert, renewed.key)).stderr).toContain('is not the key of');
  expect((await expose(site.key, site.cert)).stderr).toContain('is not a PEM certificate');
  expect((await expose('missing.pem', site.key)).stderr).toContain(`${box.cwd}/missing.pem cannot be read`);
  expect((await expose(site.cert, site.key, '--name', 'other.test')).stderr).toContain('covers DNS:*.example.test');
  expect((await expose(site.cert, site.key, '--name', 'a.example.test')).stdout).toContain('https://a.example.test:');

  box.write('my cert.pem', `\uFEFF${readFileSync(site.cert, 'utf8').replaceAll('\n', '\r\n')}`);
  const origin = `https://desk.example.test:${box.port}`;
  expect((await expose('my cert.pem', site.key)).stdout).toContain(`${origin}/#pair=`);
  const served = () => https(`${origin}/api/sessions`, site.ca);
  const fingerprint = ({ cert }) => new X509Certificate(readFileSync(cert)).fingerprint256;
  const first = { status: 401, fingerprint256: fingerprint(site) };
  expect(await served()).toMatchObject(first);

  copyFileSync(renewed.cert, join(box.cwd, 'my cert.pem'));
  await until(async () => (await box.farhand('expose')).includes('The previous certificate stays in use'));
  expect(await served()).toMatchObject(first);
  copyFileSync(renewed.key, site.key);
  await until(async () => (await served()).fingerprint256 === fingerprint(renewed));
  expect(JSON.parse(await box.farhand('expose', '--json'))).toEqual({ mode: 'cert', url: origin });
});

test('the manual’s nginx block works, and each mistake in it is named', async () => {
  const box = await started();
  const proxy = await nginx(box);
  await box.farhand('expose', 'url', `${proxy.url}/`);
  await expectControl(box, proxy.url, proxy.ca);

  const careless = await nginx(box, { edit: (block) => block.replace(/proxy_set_header.*/g, '') });
  expect((await box.cli('expose', 'url', careless.url)).stderr).toMatch(/Host header.*X-Forwarded-Proto.*WebSockets/);
  await careless.stop();
  expect((await box.cli('expose', 'url', careless.url)).stderr).toMatch(/does not lead to Farhand \(ECONNREFUSED/);
  for (const bad of [box.url, `${proxy.url}/farhand`])
    expect((await box.cli('expose', 'url', bad)).stderr).toContain('must look like https://');
  expect((await box.farhand('url')).split('\n')[0]).toBe(proxy.url);

  await proxy.stop();
  await box.farhand('stop');
  await box.farhand('start');
  await until(async () => (await box.farhand('expose')).includes('does not lead to Farhand'));
  await box.farhand('expose', 'url', proxy.url, '--no-check');
  expect(JSON.parse(await box.farhand('expose', '--json'))).toEqual({ mode: 'url', url: proxy.url });
});

test('a browser moves to the HTTPS address as the same device, and can still pair over HTTP', async () => {
  const box = await started({ config: { allowedHosts: [LAN_HOST] } });
  const page = await pairedPage(box, { url: lanUrl(box), ignoreHTTPSErrors: true });
  const inbox = () => page.getByRole('heading', { name: 'Inbox' }).waitFor();
  const devices = async () => JSON.parse(await box.farhand('devices', '--json')).devices;
  const { cert, key } = issueCertificate(box, ['127.0.0.1', LAN_HOST]);
  await box.farhand('expose', 'cert', '--cert', cert, '--key', key, '--name', '127.0.0.1');
  await page.goto(`${lanUrl(box)}/api/move`);
  await inbox();
  expect(new URL(page.url()).origin).toBe(`https://127.0.0.1:${box.port}`);
  expect(await devices()).toHaveLength(1);

  await page.context().clearCookies();
  for (const origin of [`https://${LAN_HOST}:${box.port}`, lanUrl(box)]) {
    await page.goto(`${origin}/#pair=${(await box.code()).code}`);
    await inbox();
    expect(await page.evaluate(async () => (await fetch('/api/sessions')).status), origin).toBe(200);
  }
});
