import type { Core } from '../../core/core.ts';
import { ClientMessage } from '../../protocol/client-messages.ts';
import { CLOSE, PROTOCOL, type Snapshot } from '../../protocol/live.ts';
import { parseJson } from '../../protocol/validate.ts';
import type { Build } from '../../system/build.ts';
import { type Caller, type Route, route } from '../route.ts';
import { dismiss, sendJson } from '../sockets.ts';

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

export function liveRoutes(core: Core, build: Build): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/snapshot',
      role: 'watch',
      summary: 'Everything that is live, as the socket first sends it',
      handle: ({ caller }) => snapshotFor(caller, core, build),
    }),
    route({
      method: 'SOCKET',
      url: '/api/live',
      role: 'watch',
      summary: 'The protocol version and a snapshot, then every event in order',
      handle({ caller, socket }) {
        sendJson(socket, snapshotFor(caller, core, build));
        const unsubscribe = core.store.subscribe((event) => sendJson(socket, event));
        socket.on('close', () => {
          unsubscribe();
          core.presence.look(socket, undefined);
        });
        socket.on('message', (data) => {
          try {
            const { visible, ...view } = ClientMessage.parse(parseJson(String(data)));
            core.presence.look(socket, visible ? view : undefined);
            sendJson(socket, { type: 'pong' });
          } catch {
            dismiss(socket, CLOSE.refused, 'That message is not part of the protocol.');
          }
        });
      },
    }),
  ];
}
