/** Stand-ins for services that end at a real phone. Each refuses what the service would, and decrypts as the phone would. */
import { createDecipheriv, createECDH, createPublicKey, hkdfSync, randomBytes, verify } from 'node:crypto';
import { serve } from './loopback.js';

const BARK_FIELDS = /^(device_key|title|subtitle|body|level|badge|sound|group|url|id|delete|ciphertext|iv)$/;
const bytes = (text) => Buffer.from(text, 'base64url');

function decrypt(algorithm, key, iv, data) {
  const decipher = createDecipheriv(algorithm, key, iv);
  const tagged = algorithm.endsWith('gcm');
  if (tagged) decipher.setAuthTag(data.subarray(-16));
  return Buffer.concat([decipher.update(tagged ? data.subarray(0, -16) : data), decipher.final()]);
}

/** bark-server and the app behind it. `app` holds the app's encryption settings, and `shown` its notifications by id. */
export async function fakeBark(deviceKey) {
  const bark = { app: {}, shown: new Map(), raw: [] };
  const { url } = await serve((request, response, body) => {
    const reply = (code, message) => response.writeHead(code).end(JSON.stringify({ code, message }));
    if (request.url !== '/push') return reply(404, 'Not Found');
    if (request.method !== 'POST' || !request.headers['content-type']?.includes('json')) return reply(405, 'Refused');
    const fields = JSON.parse(body);
    const wrong = Object.keys(fields).some((name) => !BARK_FIELDS.test(name)) || typeof fields.id !== 'string';
    if (wrong || fields.device_key !== deviceKey) return reply(400, `no device token for [${fields.device_key}]`);
    if (body.length > 3900) return reply(500, 'PayloadTooLarge');
    bark.raw.push(String(body));
    const { key, mode } = bark.app;
    if (fields.delete === '1') bark.shown.delete(fields.id);
    else if (!fields.ciphertext) bark.shown.set(fields.id, fields);
    else if (fields.iv.length !== (mode === 'gcm' ? 12 : 16)) bark.shown.set(fields.id, { body: 'Decryption Failed' });
    else {
      const data = Buffer.from(fields.ciphertext, 'base64');
      bark.shown.set(fields.id, JSON.parse(decrypt(`aes-${key.length * 8}-${mode}`, key, fields.iv, data)));
    }
    reply(200, 'success');
  });
  return Object.assign(bark, { url });
}

/** RFC 8292. */
function vapidHolds(authorization, publicKey, audience) {
  const [, head, claims, signature, k] =
    /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), ?k=([\w-]+)$/.exec(authorization) ?? [];
  if (k !== publicKey) return false;
  const [x, y] = [1, 33].map((start) => bytes(k).toString('base64url', start, start + 32));
  const key = createPublicKey({ format: 'jwk', key: { kty: 'EC', crv: 'P-256', x, y } });
  const { aud, exp, sub } = JSON.parse(bytes(claims));
  const left = exp - Date.now() / 1000;
  const sound =
    aud === audience && left > 0 && left <= 86_400 && /^(https|mailto):(?!.*(localhost|\.invalid))/.test(sub);
  return (
    sound && verify('sha256', Buffer.from(`${head}.${claims}`), { key, dsaEncoding: 'ieee-p1363' }, bytes(signature))
  );
}

/** A browser's side of a subscription: its keys, and RFC 8291's decryption. */
export function browserKeys() {
  const curve = createECDH('prime256v1');
  const [own, auth] = [curve.generateKeys(), randomBytes(16)];
  const derive = (secret, salt, info, length) => Buffer.from(hkdfSync('sha256', secret, salt, info, length));
  return {
    keys: { p256dh: own.toString('base64url'), auth: auth.toString('base64url') },
    read(body) {
      const [salt, sender] = [body.subarray(0, 16), body.subarray(21, 86)];
      const info = Buffer.concat([Buffer.from('WebPush: info\0'), own, sender]);
      const secret = derive(curve.computeSecret(sender), auth, info, 32);
      const key = derive(secret, salt, 'Content-Encoding: aes128gcm\0', 16);
      const padded = decrypt(
        'aes-128-gcm',
        key,
        derive(secret, salt, 'Content-Encoding: nonce\0', 12),
        body.subarray(86),
      );
      return JSON.parse(padded.subarray(0, padded.lastIndexOf(2)));
    },
  };
}

/** A Web Push service. A device's `status` makes the service answer with that, and `received` holds what it decrypted. */
export async function fakePushService() {
  const devices = [];
  const { url } = await serve(({ url: path, headers }, response, body) => {
    const device = devices[Number(path.slice(1))];
    const reply = (status) => response.writeHead(status).end();
    if (!device) return reply(404);
    device.tries++;
    if (!vapidHolds(headers.authorization, device.publicKey, url)) return reply(403);
    // Apple decodes the topic, so it must have a length that base64 can have.
    const { ttl, topic = 'none', urgency = 'normal' } = headers;
    const sound =
      /^\d+$/.test(ttl) &&
      /^[\w-]{1,32}$/.test(topic) &&
      topic.length % 4 !== 1 &&
      /^(very-low|low|normal|high)$/.test(urgency);
    if (!sound || headers['content-encoding'] !== 'aes128gcm') return reply(400);
    if (body.length > 4096) return reply(413);
    if (!device.status) device.received.push(device.read(body));
    reply(device.status ?? 201);
  });
  return {
    url,
    devices,
    subscribe(publicKey) {
      const { keys, read } = browserKeys();
      const subscription = { endpoint: `${url}/${devices.length}`, expirationTime: null, keys };
      devices.push({ publicKey, read, subscription, received: [], tries: 0 });
      return devices.at(-1);
    },
  };
}
