import type { Socket } from 'node:net';
import { readIfThere } from './files.ts';

type Ports = Pick<Socket, 'localPort' | 'remotePort'>;

const hex = (port = 0): string => `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
const systemTable = (): string => ['tcp', 'tcp6'].map((name) => readIfThere(`/proc/net/${name}`) ?? '').join('');

/** Whether Linux lists the other end of a loopback connection as another user's. Root relays for WSL's browser. */
export function isOtherUser({ localPort, remotePort }: Ports, table = systemTable(), me = process.getuid?.()): boolean {
  return table.split('\n').some((line) => {
    const [, from, to, , , , , uid] = line.trim().split(/\s+/);
    return from?.endsWith(hex(remotePort)) && to?.endsWith(hex(localPort)) && ![0, me].includes(Number(uid));
  });
}
