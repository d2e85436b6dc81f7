import { connect, type Socket } from 'node:net';
import type { Launch } from './run-folder.ts';

const PROOF_BYTES = 32;
const PROOF_MS = 5000;

/** A daemon holds the pipe, but is too stuck to prove itself. */
export class Stuck extends Error {}

/** A socket's path is limited to about 100 bytes, so it is always named from inside its folder. */
export function inFolder<Value>(folder: string, work: () => Value): Value {
  let before: string | undefined;
  try {
    before = process.cwd();
  } catch {}
  process.chdir(folder);
  try {
    return work();
  } finally {
    if (before) process.chdir(before);
  }
}

function take(socket: Socket): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const closed = (): void => reject(socket.errored ?? new Error('The other end hung up.'));
    const read = (): void => {
      const bytes: Buffer | null = socket.read(PROOF_BYTES);
      if (!bytes) return;
      socket.off('readable', read).off('close', closed);
      resolve(bytes);
    };
    socket.on('readable', read).on('close', closed);
    read();
  });
}

/** Each end answers the other's challenge, so that neither the secret nor any content reaches an impostor. */
export async function proveSecret(socket: Socket, secret: string, side: 'client' | 'server'): Promise<void> {
  const { createHmac, randomBytes } = await import('node:crypto');
  const proof = (of: string, challenge: Buffer): Buffer =>
    createHmac('sha256', secret).update(of).update(challenge).digest();
  const challenge = randomBytes(PROOF_BYTES);
  socket.write(challenge);
  socket.write(proof(side, await take(socket)));
  if (!(await take(socket)).equals(proof(side === 'client' ? 'server' : 'client', challenge))) {
    socket.destroy();
    throw new Error('The other end does not know the secret.');
  }
}

export async function dial(run: string, { address, secret }: Pick<Launch, 'address' | 'secret'>): Promise<Socket> {
  const socket = inFolder(run, () => connect(address));
  const giveUp = (): unknown => socket.destroy(new Stuck());
  if (secret) socket.setTimeout(PROOF_MS, giveUp);
  await new Promise((resolve, reject) => socket.once('connect', resolve).on('error', reject));
  if (!secret) return socket;
  await proveSecret(socket, secret, 'client');
  return socket.setTimeout(0, giveUp);
}
