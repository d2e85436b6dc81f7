import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { inFolder, proveSecret } from '../../hooks/private-socket.ts';
import { type Launch, RUN } from '../../hooks/run-folder.ts';

export type Endpoint = Pick<Launch, 'address' | 'secret'>;

/** A socket is guarded by its folder. Anyone can open a named pipe, or take its name, so that needs a secret. */
export function newEndpoint(platform: NodeJS.Platform = process.platform): Endpoint {
  if (platform !== 'win32') return { address: RUN.socket };
  return { address: `\\\\.\\pipe\\farhand-${randomBytes(8).toString('hex')}`, secret: randomBytes(32).toString('hex') };
}

/** The caller has made sure that no other daemon is listening. */
export async function listenPrivately(
  run: string,
  { address, secret }: Endpoint,
  accept: (socket: Socket) => void,
): Promise<Server> {
  chmodSync(run, 0o700);
  rmSync(join(run, RUN.socket), { force: true });
  const server = createServer((socket) => {
    if (!secret) return accept(socket);
    socket.on('error', () => {});
    proveSecret(socket, secret, 'server').then(
      () => accept(socket.resume()),
      () => socket.destroy(),
    );
  });
  inFolder(run, () => server.listen({ path: address, backlog: 4096 }));
  await once(server, 'listening');
  return server;
}
