import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { createServer } from 'node:tls';
import type { Certificate } from './certificate.ts';

/** The first byte of every TLS connection, and of no HTTP request. */
const HANDSHAKE = 0x16;
const PATIENCE_MS = 20_000;

export interface TlsDoor {
  accept(socket: Socket): void;
  /** Open connections keep the certificate that they began with. */
  renew(certificate: Certificate): void;
}

/** Lets one port take both HTTPS and HTTP, so that phones paired without TLS go on working. */
export function tlsDoor(server: Server, { cert, key }: Certificate): TlsDoor {
  const tls = createServer({ cert, key, handshakeTimeout: PATIENCE_MS }, (secure) => server.emit('connection', secure));
  tls.on('tlsClientError', (_, socket) => socket.destroy());
  return {
    renew: (next) => tls.setSecureContext({ cert: next.cert, key: next.key }),
    accept(socket) {
      const drop = (): void => void socket.destroy();
      socket.setTimeout(PATIENCE_MS, drop).on('error', drop);
      socket.once('readable', () => {
        const bytes: Buffer | null = socket.read();
        if (!bytes) return drop();
        socket.setTimeout(0, drop).unshift(bytes);
        (bytes[0] === HANDSHAKE ? tls : server).emit('connection', socket);
      });
    },
  };
}
