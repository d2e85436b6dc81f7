import { once } from 'node:events';
import { type ClientRequestArgs, type IncomingMessage, request } from 'node:http';
import type { ClientHttp2Session } from 'node:http2';
import type { Socket } from 'node:net';
import { type RawData, WebSocket } from 'ws';
import type { Answer, Forwarded, Line } from '../../core/machines.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { type Acting, LINK_HEADERS } from '../../protocol/link.ts';
import { CLOSE } from '../../protocol/live.ts';
import { parseJson } from '../../protocol/validate.ts';
import { type Origin, translate } from './translate.ts';
import { joiningWrites, openTunnel } from './tunnel.ts';

export const MOST_MESSAGE_BYTES = 8 * 1024 * 1024;
const MOST_UNSENT_BYTES = 256 * 1024;
const QUIET_CALL_MS = 120_000;

/** Stops reading from one socket while the other is behind. */
function relay(from: WebSocket, to: WebSocket, data: RawData | string, binary: boolean): void {
  to.send(data, { binary, compress: false }, () => to.bufferedAmount < MOST_UNSENT_BYTES && from.resume());
  if (to.bufferedAmount >= MOST_UNSENT_BYTES) from.pause();
}

/** The hub as a client of one machine's API. */
export class MachineLine implements Line<WebSocket> {
  readonly #tunnel: ClientHttp2Session;
  readonly #origin: Origin;

  constructor(link: WebSocket, origin: Origin) {
    this.#tunnel = openTunnel(link);
    this.#origin = origin;
  }

  async call({ method, path, acting, body, upload, signal }: Forwarded): Promise<Answer> {
    try {
      const call = request({ ...this.#options(acting, QUIET_CALL_MS), method, path, signal }).on('error', () => {});
      if (upload) {
        call.setHeader('content-type', 'application/octet-stream');
        if (upload.size) call.setHeader('content-length', upload.size);
        upload.bytes.pipe(call).on('close', () => upload.bytes.unpipe().resume());
      } else if (body === undefined) call.end();
      else {
        const json = Buffer.from(JSON.stringify(body));
        call.setHeader('content-type', 'application/json').setHeader('content-length', json.length).end(json);
      }
      const [response] = (await once(call, 'response')) as [IncomingMessage];
      return await this.#answer(response);
    } catch (error) {
      const { name } = this.#origin;
      if (error instanceof FarhandError)
        throw new FarhandError('outside', `The answer of ${name} was refused. ${error.message}`);
      throw new FarhandError(
        'offline',
        `The link to ${name} broke before it answered, so that may not have been done.`,
      );
    }
  }

  open(path: string, acting: Acting): WebSocket {
    const options = { ...this.#options(acting), perMessageDeflate: false, maxPayload: MOST_MESSAGE_BYTES };
    return new WebSocket(`ws://machine${path}`, options).on('error', () => {});
  }

  splice(path: string, acting: Acting, near: WebSocket): void {
    const far = this.open(path, acting);
    const opened = new Promise((resolve) => far.once('open', resolve));
    const end = (code: number, reason?: string): void => {
      near.resume();
      near.close(code, reason);
      far.terminate();
    };
    near.pause();
    far.on('open', () => near.resume());
    near.on('message', (data, binary) => void opened.then(() => relay(near, far, data, binary)));
    near.on('close', () => far.terminate());
    far.on('message', (data, binary) => {
      try {
        relay(far, near, binary ? data : JSON.stringify(translate(parseJson(String(data)), this.#origin)), binary);
      } catch {
        end(CLOSE.refused, 'That machine sent a message that is not part of the protocol.');
      }
    });
    far.on('unexpected-response', (_, { statusCode }) => {
      const why = statusCode === 403 ? 'gives the hub too low a role. See `farhand link role`' : 'does not offer that';
      end(CLOSE.refused, `That machine ${why}.`);
    });
    // Any other code could make a phone think that the hub itself has signed it out.
    far.on('close', (code, reason) =>
      end(code === 1000 || code === CLOSE.refused ? code : CLOSE.later, String(reason)),
    );
  }

  #options({ id, name, role }: Acting, quietMs = 0): Pick<ClientRequestArgs, 'headers' | 'createConnection'> {
    const stream = this.#tunnel.request({ ':method': 'POST' });
    stream.setTimeout(quietMs, () => stream.destroy());
    return {
      headers: { [LINK_HEADERS.acting]: encodeURIComponent(JSON.stringify({ id, name, role })) },
      createConnection: () => joiningWrites(stream) as Socket,
    };
  }

  async #answer(response: IncomingMessage): Promise<Answer> {
    const { statusCode: status = 0, headers } = response;
    if (status === 200 && !headers['content-type']?.startsWith('application/json'))
      return { download: response, disposition: headers['content-disposition'], size: headers['content-length'] };
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of response) {
      size += chunk.length;
      if (size > LIMITS.hookBytes) throw new FarhandError('too-large');
      chunks.push(chunk);
    }
    return { status, json: translate(parseJson(String(Buffer.concat(chunks))), this.#origin) };
  }
}
