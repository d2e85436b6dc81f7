import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { pushText, Refusal } from '../../src/channels/service-call.ts';
import { WebPush } from '../../src/channels/web-push.ts';
import { memoryCore } from '../support/memory-core.js';
import { browserKeys } from '../support/push-services.js';

afterEach(() => vi.unstubAllGlobals());

/** Web Push with the network replaced, since these endpoints belong to real services. */
function offlinePush() {
  const { core, ask } = memoryCore({ alerts: { delay: 0 } });
  const { keys, read } = browserKeys();
  const sent = [];
  vi.stubGlobal('fetch', async (_url, { body }) => sent.push(read(body)) && new Response(null, { status: 201 }));
  const push = new WebPush(core, () => []);
  const subscribe = (endpoint, deviceId = core.store.state.devices[0].id) =>
    push.subscribe(deviceId, { endpoint, keys, origin: 'https://laptop.test', buttons: true });
  return { core, ask, sent, subscribe };
}

test('Apple gets a declarative push with no buttons, and never a silent one', async () => {
  const { core, ask, sent, subscribe } = offlinePush();
  subscribe('https://web.push.apple.com/abc');
  ask('r');
  await expect
    .poll(() => sent)
    .toMatchObject([{ web_push: 8030, notification: { navigate: 'https://laptop.test/#/request/r', app_badge: 1 } }]);
  expect(sent[0].answerable).toBeUndefined();
  core.requests.end('r', 'desk');
  await core.alerts.test();
  expect(sent.map(({ notification }) => notification.body)).toEqual(['make', 'Alerts reach this device.']);
});

test('only the browsers’ own services can be subscribed to, and an endpoint serves one device', () => {
  const { core, subscribe } = offlinePush();
  const known = ['fcm.googleapis.com', 'updates.push.services.mozilla.com', 'wns2-par02p.notify.windows.com'];
  for (const host of known) expect(subscribe(`https://${host}/x`)).toBe(true);
  const { id } = core.devices.add('Paired again', 'approve').device;
  subscribe(`https://${known[2]}/x`, id);
  expect(core.outbox.channels).toEqual([`push:${id}`]);
  const strange = [
    'http://fcm.googleapis.com/x',
    'https://fcm.googleapis.com:8443/x',
    'https://fcm.googleapis.com.evil.test/x',
    'https://evil.test/.push.apple.com',
    'https://me@fcm.googleapis.com/x',
    'https://localhost/x',
  ];
  for (const endpoint of strange) expect(() => subscribe(endpoint)).toThrow('not a known push service');
});

test('a refusal is tried again only where that can help, and no sooner than asked', () => {
  const wait = (status, after) =>
    new Refusal('', new Response(null, { status, headers: after && { 'retry-after': after } })).retryAfterMs;
  expect([wait(400), wait(403), wait(500), wait(429), wait(429, '120')]).toEqual([
    undefined,
    undefined,
    0,
    5000,
    120_000,
  ]);
  expect(wait(503, new Date(Date.now() + 3_600_000).toUTCString())).toBeGreaterThan(3_000_000);
});

test('a push’s text is cut between characters, and never a body that may have buttons', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme', maxLength: 2000, size: 'max' }), (text) => {
      const { title, body } = pushText({ title: text, body: text });
      expect(Buffer.byteLength(title + body)).toBeLessThanOrEqual(1206);
      expect(title.isWellFormed() && body.isWellFormed()).toBe(true);
      if (text.length <= 200) expect(body).toBe(text);
    }),
  );
});
