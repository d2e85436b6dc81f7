import { createHmac } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { serve } from '../support/loopback.js';
import { fakeBark, fakePushService } from '../support/push-services.js';
import { sandbox, started } from '../support/sandbox.js';

const warnings = async (phone) => (await phone.get('/api/snapshot')).state.warnings.map(({ text }) => text);

test('Bark gets an encrypted alert, its reminder in its place, and then its deletion', async () => {
  const bark = await fakeBark('device-key-1');
  const box = await started({ config: { alerts: { delay: 0, remind: 1 }, bark: { server: bark.url } } });
  const phone = await box.pair();
  const pasted = `${bark.url}/device-key-1/Some%20text`;
  const setUp = await box.farhand('notify', 'setup', 'bark', '--key', pasted, '--encrypt', '--no-test');
  bark.app = { key: setUp.match(/AES256 and GCM, and enter the key (\S+)/)[1], mode: 'gcm' };

  playedSession(box).ask('Bash', { command: 'make crêpes' });
  const card = await phone.card();
  const url = `${box.url}/#/request/${card.id}`;
  await expect
    .poll(() => [...bark.shown.values()])
    .toMatchObject([{ title: 'Still waiting · shop: Allow Bash?', body: 'make crêpes', level: 'timeSensitive', url }]);
  expect(bark.raw).toHaveLength(2);
  expect(bark.raw.join()).not.toMatch(/Allow Bash|crêpes/);
  await phone.decide(card, { action: 'allow' });
  await expect.poll(() => bark.shown.size).toBe(0);

  bark.app = { key: 'sixteen letters!', mode: 'cbc' };
  await box.farhand('notify', 'setup', 'bark', '--encryption-key', bark.app.key, '--cipher', 'cbc');
  expect([...bark.shown.values()]).toMatchObject([{ title: 'Farhand test' }]);

  const wrong = await box.cli('notify', 'setup', 'bark', '--key', 'another-key');
  expect(wrong).toMatchObject({ code: 1, stdout: expect.stringContaining('Check bark.key') });
  const log = await box.farhand('notify', 'log');
  expect(log).toMatch(/Bark +withdrawn.*Bark +failed/s);
  expect(log + (await box.farhand('logs'))).not.toContain('another-key');
  await box.farhand('notify', 'off', 'bark');
  expect(await warnings(phone)).toEqual([]);
  expect((await box.cli('notify', 'test')).stderr).toContain('No channel is set up');
});

test('a webhook is signed, follows no redirect, and warns while it keeps failing', async () => {
  const [posts, strayed] = [[], []];
  const elsewhere = await serve((request, response) => response.end(String(strayed.push(request.url))));
  let status = 200;
  const { url } = await serve(({ headers }, response, body) => {
    posts.push({ headers, body, ...JSON.parse(body) });
    response.writeHead(status, { location: elsewhere.url }).end();
  });
  const box = await started({ config: { alerts: { delay: 0 } } });
  const phone = await box.pair();
  const address = `${url.replace('//', '//me:p%40ssword@')}/hidden-path`;
  const { webhook } = JSON.parse(await box.farhand('notify', 'setup', 'webhook', '--url', address, '--json'));
  playedSession(box).ask('Bash', { command: 'make' });
  await expect.poll(() => posts.length).toBe(2);
  await phone.decide(await phone.card(), { action: 'deny' });
  await expect
    .poll(() => posts.slice(1))
    .toMatchObject([
      { event: 'alert', alert: { kind: 'request', body: 'make' } },
      { event: 'resolved', alert: { id: posts[1].alert.id, resolved: 'Denied by Test phone' } },
    ]);
  for (const { headers, body } of posts) {
    const signed = createHmac('sha256', webhook.secret).update(`${headers['x-farhand-timestamp']}.${body}`);
    expect(headers['x-farhand-signature']).toBe(`sha256=${signed.digest('hex')}`);
    expect(headers.authorization).toBe(`Basic ${btoa('me:p@ssword')}`);
  }

  status = 503;
  for (const expected of [0, 0, 1]) {
    await phone.post('/api/alerts/test');
    expect(await warnings(phone)).toHaveLength(expected);
  }
  status = 307;
  expect((await box.cli('notify', 'test', 'webhook')).stdout).toContain('Redirects are not followed');
  expect(strayed).toEqual([]);
  expect((await box.farhand('logs')) + (await warnings(phone))).not.toMatch(/ssword|hidden-path/);
  status = 204;
  await box.farhand('notify', 'test');
  expect(await warnings(phone)).toEqual([]);
});

test('set-up names what is missing or wrong, and saves none of it', async () => {
  const box = await sandbox();
  const refusals = [
    [[], 'Name a channel'],
    [['bark'], 'give --key'],
    [['webhook'], 'give --url'],
    [['webhook', '--url', 'ftp://127.0.0.1'], 'must start with http'],
    [['ntfy', '--topic', 'two words'], 'up to 64 letters'],
    [['ntfy', '--key', 'abc'], 'no setting named key'],
  ];
  for (const [args, why] of refusals) {
    const result = await box.cli('notify', 'setup', ...args, '--no-test');
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining(why) });
  }
  expect(() => readFileSync(box.configPath)).toThrow('ENOENT');
  await box.farhand('notify', 'setup', 'ntfy', '--server', 'http://127.0.0.1:1', '--token', 'tk_one', '--no-test');
  const moved = await box.farhand('notify', 'setup', 'ntfy', '--server', 'http://127.0.0.1:2', '--no-test', '--json');
  expect(JSON.parse(moved).ntfy.token).toBe('');
});

test('each device gets one push of its own, until it is revoked or its subscription dies', async () => {
  const service = await fakePushService();
  const box = await started({ config: { alerts: { delay: 0 }, pushServices: [service.url] } });
  const subscribed = async (role) => {
    const phone = await box.pair(role);
    const device = service.subscribe((await phone.get('/api/push')).publicKey);
    const body = { ...device.subscription, origin: 'https://laptop.test', buttons: true };
    expect((await phone.call('PUT', '/api/push', body)).status).toBe(200);
    return Object.assign(device, { phone, body });
  };
  const [android, watcher, flaky, dead] = [
    await subscribed(),
    await subscribed('watch'),
    await subscribed(),
    await subscribed(),
  ];
  [flaky.status, dead.status] = [503, 410];
  await box.crash();
  await box.farhand('start');

  playedSession(box).ask('Bash', { command: 'make' });
  const card = await android.phone.card();
  await expect.poll(() => flaky.tries).toBeGreaterThan(0);
  flaky.status = undefined;
  await expect.poll(() => flaky.received.length).toBe(1);
  const notification = {
    title: 'shop: Allow Bash?',
    body: 'make',
    navigate: `https://laptop.test/#/request/${card.id}`,
  };
  expect(android.received).toMatchObject([{ notification, answerable: card.id, app_badge: 1 }]);
  expect(watcher.received).toEqual([{ ...android.received[0], answerable: undefined }]);
  expect([dead.tries, (await dead.phone.get('/api/push')).subscribed]).toEqual([1, false]);

  await box.farhand('devices', 'revoke', watcher.phone.id);
  await android.phone.decide(card, { action: 'allow' });
  const { tag } = android.received[0].notification;
  await expect
    .poll(() => android.received[1])
    .toMatchObject({ notification: { tag, body: 'Allowed by Test phone', silent: true }, app_badge: 0 });
  await box.farhand('stop');
  await box.farhand('devices', 'revoke', flaky.phone.id);
  await box.farhand('start');
  expect(await box.farhand('notify', 'test', 'push')).toBe('Push to Test phone  Test alert sent.\n');
  expect(watcher.received).toHaveLength(1);
  expect(readFileSync(join(box.data, 'push-subscriptions.json'), 'utf8').match(/endpoint/g)).toHaveLength(1);

  const local = await serve((_request, response) => response.end());
  const changes = [
    { endpoint: `${local.url}/admin` },
    { endpoint: `https://fcm.googleapis.com@127.0.0.1:${local.port}/` },
    { keys: { ...android.body.keys, p256dh: 'B'.repeat(87) } },
    { origin: 'javascript:alert(1)' },
  ];
  for (const change of changes)
    expect((await android.phone.call('PUT', '/api/push', { ...android.body, ...change })).status).toBe(400);
  const controller = await box.pair('control');
  expect((await controller.call('PATCH', '/api/settings', { pushServices: [local.url] })).status).toBe(403);
});
