import { BlockList, isIPv4 } from 'node:net';
import type { Duplex } from 'node:stream';
import { WebSocket } from 'ws';
import { type ErrorCode, FarhandError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { Greeting, type Hello, LINK_HEADERS, LINK_PATH } from '../../protocol/link.ts';
import { parseJson, validate } from '../../protocol/validate.ts';
import { oneLine, visibleText } from '../../protocol/visible-text.ts';
import { serveTunnel } from './tunnel.ts';

export interface Dialling {
  url: string;
  ca?: string;
  authorization: string;
  hello: Hello;
  /** This machine's address on a tailnet, if it is on one. */
  tailnet?: string;
  accept(connection: Duplex): void;
}

const GREETING_MS = 10_000;
const TAILNET = new BlockList();
TAILNET.addSubnet('100.64.0.0', 10);
/** The hub's refusals that trying again soon will not mend. */
const LASTING: ErrorCode[] = ['unpaired', 'protocol', 'bad-code', 'too-many', 'conflict'];

/** Refuses a way on which others could read the token. Returns the local address to leave from, if it matters. */
export function safeSource({ protocol, hostname }: URL, tailnet: string | undefined): string | undefined {
  if (protocol === 'https:' || /^(127(\.\d+){3}|\[::1\]|localhost)$/.test(hostname)) return undefined;
  // Carriers use this range too, so it counts only by way of Tailscale's own adapter.
  if (tailnet && isIPv4(hostname) && TAILNET.check(hostname)) return tailnet;
  const fix = 'On the hub, run `farhand expose`, then `farhand link invite` again.';
  throw new FarhandError('invalid', `A link needs HTTPS (wss), except on loopback or a tailnet address. ${fix}`);
}

function explain(error: NodeJS.ErrnoException, url: string): FarhandError {
  const fix = /CERT|SIGNATURE/.test(error.code ?? '')
    ? 'If its certificate is from your own authority, join with --ca FILE.'
    : /Unexpected server response/.test(error.message)
      ? 'Its proxy must pass on WebSockets and the Host header, and the hub must know this name: `farhand expose url`.'
      : 'Check that it is running.';
  return new FarhandError('outside', `The hub at ${url} cannot be reached (${error.message || error.code}). ${fix}`);
}

/** Opens one link, and resolves once the hub has greeted it. */
export function dial({ url, ca, authorization, hello, tailnet, accept }: Dialling): Promise<{
  socket: WebSocket;
  name: string;
  token?: string;
}> {
  return new Promise((resolve, reject) => {
    const socket = new WebSocket(url.replace('http', 'ws') + LINK_PATH, {
      ca,
      localAddress: safeSource(new URL(url), tailnet),
      headers: { authorization, [LINK_HEADERS.hello]: encodeURIComponent(JSON.stringify(hello)) },
      perMessageDeflate: false,
      maxPayload: LIMITS.apiBytes,
    });
    const fail = (error: Error): void => {
      clearTimeout(deadline);
      reject(error instanceof FarhandError ? error : explain(error, url));
      socket.terminate();
    };
    const deadline = setTimeout(() => fail(new Error('no answer')), GREETING_MS);
    socket.on('error', fail).on('close', () => fail(new Error('it hung up')));
    socket.once('message', (data) => {
      try {
        const greeting = validate(Greeting, parseJson(String(data)), 'The hub’s greeting');
        if ('error' in greeting) {
          const code = LASTING.find((known) => known === greeting.error.code) ?? 'outside';
          throw new FarhandError(code, visibleText(oneLine(greeting.error.message, 500)));
        }
        clearTimeout(deadline);
        // At once: the tunnel's first bytes may be in the same packet.
        serveTunnel(socket, accept);
        resolve({ socket, name: visibleText(greeting.name), token: greeting.token });
      } catch (error) {
        fail(error as Error);
      }
    });
  });
}
