import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, Server } from 'node:http';
import { get } from 'node:https';
import { FarhandError } from '../protocol/errors.ts';
import type { Opening, Way } from './way.ts';

const PROBE_MS = 10_000;
const RECHECK_MS = { well: 300_000, failing: 10_000 };

/** Opens a WebSocket through the proxy and watches it arrive. Returns what is wrong, if anything. */
async function probe(url: URL, server: Server, port: number): Promise<string | undefined> {
  const mark = randomBytes(16).toString('base64');
  let arrived: IncomingMessage['headers'] | undefined;
  const watch = ({ headers }: IncomingMessage): void => {
    if (headers['x-farhand-probe'] === mark) arrived = headers;
  };
  server.on('request', watch).on('upgrade', watch);
  const upgrade = {
    connection: 'Upgrade',
    upgrade: 'websocket',
    'sec-websocket-version': '13',
    'sec-websocket-key': mark,
  };
  const call = get(new URL('/api/live', url), {
    headers: { ...upgrade, 'x-farhand-probe': mark },
    agent: false,
    // The call carries no secret, and it is the phone that has to trust the certificate.
    rejectUnauthorized: false,
    signal: AbortSignal.timeout(PROBE_MS),
  });
  call.on('upgrade', (response, socket) => socket.destroy() && call.emit('response', response));
  const answer = await once(call, 'response').then(
    ([response]) => `it answered ${response.statusCode}`,
    (error) => (error.name === 'AbortError' ? 'no answer' : (error.code ?? error.message)),
  );
  call.on('error', () => {}).destroy();
  server.off('request', watch).off('upgrade', watch);

  if (!arrived) {
    const unchecked = 'If it asks for a login, or this computer cannot reach it, add --no-check.';
    return `${url.origin} does not lead to Farhand (${answer}). Point the proxy at http://127.0.0.1:${port}. ${unchecked}`;
  }
  const needs = [
    arrived.host?.toLowerCase() !== url.host && 'keep the Host header, with its port',
    !String(arrived['x-forwarded-proto']).endsWith('https') && 'set X-Forwarded-Proto to https',
    !arrived.upgrade && 'pass WebSockets on (the Upgrade and Connection headers)',
  ].filter(Boolean);
  return needs.length ? `The proxy at ${url.origin} must ${needs.join(', and ')}.` : undefined;
}

export async function openReverseProxy({ wanted, server, listeners, asked }: Opening): Promise<Way> {
  if (!wanted.url) throw new FarhandError('invalid', 'Run `farhand expose url https://NAME`.');
  const url = new URL(wanted.url);
  let dueAt = 0;
  const way: Way = {
    url: url.origin,
    async check() {
      if (!wanted.check || performance.now() < dueAt) return;
      way.problem = await probe(url, server, listeners.port);
      dueAt = performance.now() + RECHECK_MS[way.problem ? 'failing' : 'well'];
    },
  };
  // After a reboot the proxy may start later than Farhand, so only a person's request waits for proof.
  if (asked) await way.check();
  if (way.problem) throw new FarhandError('outside', way.problem);
  return way;
}
