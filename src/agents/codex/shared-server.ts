import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { FarhandError } from '../../protocol/errors.ts';
import { lineJson } from '../../system/lines.ts';

const REPLY_MS = 5000;

async function exchange(home: string, method: string, params: object): Promise<unknown> {
  const { WebSocket } = await import('ws');
  // The link leads to a path that is short enough for a socket.
  const path = realpathSync(join(home, 'app-server-control', 'app-server-control.sock'));
  const socket = new WebSocket('ws://localhost/', { perMessageDeflate: false, createConnection: () => connect(path) });
  const signal = AbortSignal.timeout(REPLY_MS);
  const call = (request: { id: number; method: string; params: object }): Promise<unknown> =>
    new Promise((resolve, reject) => {
      signal.addEventListener('abort', () => reject(signal.reason));
      socket.on('close', () => reject(new Error('it hung up')));
      socket.on('message', (bytes: Buffer) => {
        const reply = Object(lineJson({ bytes }));
        if (reply.id !== request.id || reply.method) return;
        if (reply.error) reject(new Error(reply.error.message));
        else resolve(reply.result);
      });
      socket.send(JSON.stringify(request));
    });
  try {
    await once(
      socket.on('error', () => {}),
      'open',
      { signal },
    );
    await call({ id: 1, method: 'initialize', params: { clientInfo: { name: 'farhand', version: '1' } } });
    socket.send(JSON.stringify({ method: 'initialized' }));
    return await call({ id: 2, method, params });
  } finally {
    socket.terminate();
  }
}

/** One call to the background server in which Codex runs its sessions. Hanging up leaves its prompts to the desk. */
export const callServer = (home: string, method: string, params: object): Promise<unknown> =>
  exchange(home, method, params).catch((error: Error) => {
    throw new FarhandError('outside', `Codex’s background server did not take it: ${error.message}`);
  });
