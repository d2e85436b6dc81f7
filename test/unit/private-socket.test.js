import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { dial } from '../../hooks/private-socket.ts';
import { listenPrivately, newEndpoint } from '../../src/server/private-socket.ts';
import { scratchFolder } from '../support/scratch-folder.js';

test('where a pipe stands in for the socket, both ends must know the secret', async () => {
  const { address, secret } = newEndpoint('win32');
  expect(address).toMatch(/^\\\\\.\\pipe\\farhand-\w{16}$/);
  const run = scratchFolder();
  const http = createServer((_, response) => response.end('hello'));
  const endpoint = { address: 'daemon.sock', secret };
  const server = await listenPrivately(run, endpoint, (socket) => http.emit('connection', socket));

  const socket = await dial(run, endpoint);
  socket.write('GET / HTTP/1.0\r\n\r\n');
  expect(String(await once(socket, 'data'))).toContain('hello');
  await expect(dial(run, { ...endpoint, secret: 'wrong' })).rejects.toThrow();
  server.unref();
});
