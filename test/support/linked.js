import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { later } from './clean-up.js';
import { started } from './sandbox.js';
import { until } from './until.js';

/** A TCP relay on loopback that can drop its connections, or go silent without closing them. */
export async function cable(port) {
  const sockets = new Set();
  let down = false;
  const server = createServer({ noDelay: true }, (near) => {
    if (down) return near.destroy();
    const far = connect({ port, host: '127.0.0.1', noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => down || to.destroy());
      from.pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const wire = {
    port: server.address().port,
    freeze() {
      down = true;
      for (const socket of sockets) socket.unpipe().pause();
    },
    cut() {
      down = true;
      for (const socket of sockets) socket.destroy();
    },
    mend() {
      down = false;
    },
  };
  later(() => [wire.cut(), server.close()]);
  return wire;
}

export const invitation = async (hub) => JSON.parse(await hub.farhand('link', 'invite', '--json')).url;

export const machinesOf = async (phone) => (await phone.get('/api/machines').catch(() => {}))?.machines ?? [];

/** Has a machine, by default a new one, join a hub. `via` is the address that it dials, and `args` go to `link join`. */
export async function linkedMachine(hub, phone, { via = hub.url, args = [], box: given, ...options } = {}) {
  const [box, url] = await Promise.all([given ?? started(options), invitation(hub)]);
  const joined = JSON.parse(await box.farhand('link', 'join', `${via}/${new URL(url).hash}`, '--json', ...args)).hub;
  const is = (fields) =>
    until(
      async () => {
        const seen = (await machinesOf(phone)).find(({ name }) => name === joined.name);
        return seen && Object.entries(fields).every(([key, value]) => seen[key] === value) && seen;
      },
      `${joined.name} to be ${JSON.stringify(fields)}`,
    );
  const { id, name } = await is({ online: true });
  return Object.assign(box, { id, name, is });
}
