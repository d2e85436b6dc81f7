/** HTTP/2 over a link's WebSocket. Each of its streams is one connection to the machine's API. */
import { type ClientHttp2Session, connect, createServer } from 'node:http2';
import type { Duplex } from 'node:stream';
import { createWebSocketStream, type WebSocket } from 'ws';

const PULSE_MS = 2000;
const SILENT_PULSES = 4;
/** What may be in flight. More would speed up a download, and make an approval wait behind it. */
const WINDOW_BYTES = 256 * 1024;
const settings = { initialWindowSize: WINDOW_BYTES, enablePush: false };

/** Counts pulses and not time, so that a stall of this process is not taken for the other end's silence. */
function endWhenSilent(socket: WebSocket): void {
  let silent = 0;
  const timer = setInterval(() => {
    if (++silent > SILENT_PULSES) socket.terminate();
    else if (silent > 1) socket.ping();
  }, PULSE_MS).unref();
  for (const sign of ['message', 'ping', 'pong']) socket.on(sign, () => (silent = 0));
  socket.on('close', () => clearInterval(timer));
}

function streamOf(socket: WebSocket): Duplex {
  endWhenSilent(socket);
  const stream = joiningWrites(createWebSocketStream(socket)).on('error', () => socket.terminate());
  socket.on('close', () => stream.destroy());
  return stream;
}

/**
 * Sends a batch of writes as one. That saves packets, and an HTTP/2 stream needs it: Node frees a batch before it is
 * sent if it ends in an empty chunk, as HTTP/1's do.
 */
export function joiningWrites(stream: Duplex): Duplex {
  stream._writev = (chunks, done): void => {
    const bytes = chunks.map(({ chunk, encoding }) =>
      typeof chunk === 'string' ? Buffer.from(chunk, encoding) : chunk,
    );
    stream._write(Buffer.concat(bytes), 'buffer' as BufferEncoding, done);
  };
  return stream.on('error', () => {});
}

/** The hub's end, which opens the streams. */
export function openTunnel(socket: WebSocket): ClientHttp2Session {
  const session = connect('http://machine', { createConnection: () => streamOf(socket), settings });
  session.on('connect', () => session.destroyed || session.setLocalWindowSize(WINDOW_BYTES));
  socket.on('close', () => session.destroy());
  return session.on('error', () => {}).on('close', () => socket.terminate());
}

/** The machine's end. */
export function serveTunnel(socket: WebSocket, accept: (connection: Duplex) => void): void {
  createServer({ settings: { ...settings, maxConcurrentStreams: 256 } })
    .on('session', (session) => {
      session.setLocalWindowSize(WINDOW_BYTES);
      session.on('close', () => socket.terminate());
      socket.on('close', () => session.destroy());
    })
    .on('stream', (stream) => {
      stream.respond();
      accept(joiningWrites(stream));
    })
    .emit('connection', streamOf(socket));
}
