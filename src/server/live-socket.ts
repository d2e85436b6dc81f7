import websocket from '@fastify/websocket';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { WebSocket } from 'ws';
import type { Core } from '../core/core.ts';
import { ClientMessage } from '../protocol/client-messages.ts';
import { CLOSE, PROTOCOL, type ServerMessage, type Snapshot } from '../protocol/live.ts';
import { parseJson } from '../protocol/validate.ts';
import type { Build } from '../system/build.ts';
import type { Caller } from './route.ts';

/** A phone this far behind is cut off; it gets a fresh snapshot when it returns. */
const MOST_UNSENT_BYTES = 8 * 1024 * 1024;
const PING_MS = 55_000;
const POLICY_VIOLATION = 1008;

export function snapshotFor({ id, role }: Caller, { store }: Core, { version, id: build }: Build): Snapshot {
  return {
    type: 'snapshot',
    protocol: PROTOCOL,
    version,
    build,
    now: Date.now(),
    me: { id, role },
    state: store.state,
  };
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

export async function addLiveSocket(
  app: FastifyInstance,
  core: Core,
  build: Build,
  identify: (request: FastifyRequest) => Caller,
): Promise<void> {
  await app.register(websocket, { options: { maxPayload: 256 * 1024 } });
  const open = new Map<WebSocket, () => void>();
  const recheckAll = (): void => open.forEach((recheck) => void recheck());
  core.settings.onChange(recheckAll);

  const send = (socket: WebSocket, text: string): void => {
    if (socket.bufferedAmount > MOST_UNSENT_BYTES) socket.terminate();
    else socket.send(text);
  };
  core.store.subscribe((event) => {
    if (event.type === 'device.revoked' || event.type === 'device.changed') recheckAll();
    const text = open.size ? JSON.stringify(event) : '';
    for (const socket of open.keys()) send(socket, text);
  });

  app.get(
    '/api/live',
    { websocket: true, preValidation: async (request) => void identify(request) },
    (socket, request) => {
      const caller = identify(request);
      const tell = (message: ServerMessage): void => send(socket, JSON.stringify(message));
      const close = (code?: number): void => {
        open.delete(socket);
        core.presence.look(socket, undefined);
        socket.close(code);
      };
      open.set(socket, () => {
        try {
          if (identify(request).role !== caller.role) close(CLOSE.refresh);
        } catch {
          close(CLOSE.revoked);
        }
      });
      keepAlive(socket);
      socket.on('close', () => close());
      socket.on('message', (data) => {
        if (!open.has(socket)) return;
        try {
          const { visible, ...view } = ClientMessage.parse(parseJson(String(data)));
          core.presence.look(socket, visible ? view : undefined);
          tell({ type: 'pong' });
        } catch {
          close(POLICY_VIOLATION);
        }
      });
      tell(snapshotFor(caller, core, build));
    },
  );
}
