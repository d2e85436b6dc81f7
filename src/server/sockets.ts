import type { WebSocket } from 'ws';
import { withoutKeys } from '../core/known-keys.ts';

/** A client this far behind is cut off; it starts afresh when it returns. */
const MOST_UNSENT_BYTES = 8 * 1024 * 1024;
const PING_MS = 55_000;

export function sendJson(socket: WebSocket, message: object): void {
  if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.terminate();
  else socket.send(withoutKeys(JSON.stringify(message)));
}

/** Ends a socket whose other end has vanished, and keeps proxies from closing a quiet one. */
export function keepAlive(socket: WebSocket): void {
  let answered = true;
  const timer = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, PING_MS).unref();
  socket.on('pong', () => (answered = true)).on('close', () => clearInterval(timer));
}

/** Closes a socket and hears no more from it, whether or not the other end plays along. */
export function dismiss(socket: WebSocket, code: number, reason = ''): void {
  socket.removeAllListeners('message');
  socket.close(
    code,
    Buffer.from(reason)
      .subarray(0, 120)
      .toString()
      .replace(/\uFFFD$/, ''),
  );
}
