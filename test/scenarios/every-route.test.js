import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { ROOT_CERTIFICATE_PATH } from '../../src/protocol/expose.ts';
import { CLOSE } from '../../src/protocol/live.ts';
import { playedSession } from '../support/hook-caller.js';
import { openSocket } from '../support/phone.js';
import { ROOT, started } from '../support/sandbox.js';
import { prompt } from '../support/transcript.js';

/** All that the port serves without a token. */
const PUBLIC = [
  'GET /',
  'GET /assets/*',
  'GET /healthz',
  'GET /icons/*',
  'GET /manifest.webmanifest',
  'GET /sw.js',
  `GET ${ROOT_CERTIFICATE_PATH}`,
  'POST /api/pair',
  // It takes an invitation or a link's own token, and no device's.
  'GET /api/link',
  'SOCKET /api/link',
];
const ADMITS = { watch: ['watch', 'approve', 'control'], approve: ['approve', 'control'], control: ['control'] };
const UPGRADE = {
  connection: 'upgrade',
  upgrade: 'websocket',
  'sec-websocket-version': '13',
  'sec-websocket-key': Buffer.alloc(16).toString('base64'),
};

const nameOf = ({ method, url }) => `${method.replace('HEAD', 'GET')} ${url}`;
const pathOf = ({ url }, id = 'nothing') => url.replace(/:\w+|\*/g, id);

async function story() {
  const box = await started({ env: { NODE_OPTIONS: `--require "${ROOT}test/support/list-routes.cjs"` } });
  const all = readFileSync(`${box.home}/routes.jsonl`, 'utf8').trim().split('\n').map(JSON.parse);
  const { app } = all.find(({ url }) => url === '/api/pair');
  const phones = {};
  for (const role of ADMITS.watch) phones[role] = await box.pair(role, role);
  return { box, phones, all, onPort: all.filter((route) => route.app === app) };
}

/** Returns the status of a call. Its body is not JSON, so that one which is let in changes nothing. */
async function knock(box, route, headers) {
  const method = route.method.replace('SOCKET', 'GET');
  const body = method === 'GET' || method === 'HEAD' ? undefined : '{';
  const more =
    route.method === 'SOCKET' ? UPGRADE : body && { 'content-type': 'application/json', 'content-length': 1 };
  const call = request(box.url + pathOf(route), { method, agent: false, headers: { ...more, ...headers } });
  const [response, socket] = await Promise.race([once(call, 'response'), once(call.end(body), 'upgrade')]);
  (socket ?? response).destroy();
  return response.statusCode;
}

test('each route on the port admits exactly the roles that it declares, and the desk’s are not there', async () => {
  const { box, phones, all, onPort } = await story();
  const revoked = await box.pair('control', 'Lost');
  await box.farhand('devices', 'revoke', revoked.id);
  const strangers = {
    'no token': {},
    'an empty token': { authorization: 'Bearer ', cookie: 'farhand=' },
    'a revoked token': revoked.headers,
    'a revoked cookie': { cookie: `farhand=${revoked.token}` },
  };
  const guarded = onPort.filter(({ role }) => role);
  expect(new Set(onPort.filter(({ role }) => !role).map(nameOf))).toEqual(new Set(PUBLIC));
  expect(guarded.map(nameOf)).toContain('SOCKET /api/live');

  for (const route of guarded) {
    for (const [who, headers] of Object.entries(strangers))
      expect.soft(await knock(box, route, headers), `${nameOf(route)} with ${who}`).toBe(401);
    for (const [role, { headers }] of Object.entries(phones)) {
      const status = await knock(box, route, headers);
      if (ADMITS[route.role].includes(role))
        expect.soft([401, 403, 500], `${nameOf(route)} as ${role}`).not.toContain(status);
      else expect.soft(status, `${nameOf(route)} as ${role}`).toBe(403);
    }
    if (route.role !== 'control') continue;
    const readable = { ...phones.control.headers, 'x-forwarded-for': '127.0.0.9' };
    expect.soft(await knock(box, route, readable), `${nameOf(route)} over plain HTTP`).toBe(403);
  }

  const deskOnly = all.filter((route) => !onPort.some((other) => nameOf(other) === nameOf(route)));
  expect(deskOnly.map(nameOf)).toEqual(expect.arrayContaining(['POST /desk/pair', 'POST /hooks/:agent/ask']));
  for (const route of deskOnly) {
    const { status } = await fetch(box.url + pathOf(route), {
      method: route.method.replace('SOCKET', 'GET'),
      headers: phones.control.headers,
    });
    expect.soft(status, `${nameOf(route)} on the port`).toBe(404);
  }

  const secret = 'a session that strangers must not see';
  await playedSession(box).tell('UserPromptSubmit', { prompt: secret });
  const read = (route, headers) => fetch(box.url + pathOf(route), { headers }).then((reply) => reply.text());
  expect(await read({ url: '/' }, phones.watch.headers)).toContain(secret);
  for (const route of onPort.filter(({ role, method }) => !role && method === 'GET'))
    for (const headers of Object.values(strangers)) expect(await read(route, headers)).not.toContain(secret);
});

/** One of each message that the protocol's `…Message` schemas name, with its plain fields filled in. */
function socketMessages() {
  const plain = { string: 'x', boolean: true, integer: 20, number: 20, array: [] };
  return Object.values(import.meta.glob('../../src/protocol/*.ts', { eager: true }))
    .flatMap((module) => Object.entries(module))
    .filter(([name, schema]) => name.endsWith('Message') && schema instanceof z.ZodType)
    .map(([, schema]) => z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }))
    .flatMap((schema) => schema.oneOf ?? schema.anyOf ?? schema)
    .filter(({ properties }) => properties?.type?.const)
    .map(({ properties }) => Object.entries(properties).map(([key, field]) => [key, field.const ?? plain[field.type]]))
    .map(Object.fromEntries);
}

test('no socket message lets a device act beyond its role, and revoking it ends every socket', async () => {
  const { box, phones, onPort } = await story();
  const session = playedSession(box);
  session.log(prompt('Build it'));
  const hook = session.ask('Bash', { command: 'make' });
  const card = await phones.watch.card();
  const messages = [...socketMessages(), { type: 'decision', id: card.id, action: 'allow' }];
  expect(messages.map(({ type }) => type)).toContain('presence');
  const recorded = box.audit();

  const opened = [];
  for (const route of onPort.filter(({ method, role }) => method === 'SOCKET' && role)) {
    for (const role of ADMITS[route.role]) {
      for (const message of messages) {
        const live = await openSocket(box.url + pathOf(route, session.id), phones[role].headers);
        live.send(message);
        // The pong comes after the message has been dealt with.
        live.socket.ping();
        await Promise.race([once(live.socket, 'pong'), live.closed]);
        opened.push(live);
      }
    }
  }
  expect(await phones.watch.requests()).toEqual([card]);
  expect(box.audit()).toEqual(recorded);

  for (const { id } of Object.values(phones)) await box.farhand('devices', 'revoke', id);
  const codes = await Promise.all(opened.map(({ closed }) => closed));
  expect(new Set(codes)).toEqual(new Set([CLOSE.revoked, CLOSE.refused]));
  await box.farhand('stop');
  expect(await hook.decision()).toBeUndefined();
});
