import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { json } from 'node:stream/consumers';
import { dial, Stuck } from '../../hooks/private-socket.ts';
import { readLaunch } from '../../hooks/run-folder.ts';
import type { DaemonStatus } from '../protocol/desk.ts';
import { type ErrorBody, FarhandError } from '../protocol/errors.ts';
import { farhandPaths } from '../system/paths.ts';

const stuck = (): FarhandError =>
  new FarhandError('conflict', 'Farhand is running but does not answer. `farhand stop` ends it.');

/** Calls the daemon on its private socket, where the CLI acts as the desk. */
export async function callDaemon<Reply>(method: string, path: string, body?: object, timeoutMs = 5000): Promise<Reply> {
  const { run } = farhandPaths();
  const launch = readLaunch(run);
  const socket =
    launch &&
    (await dial(run, launch).catch((error) => (error instanceof Stuck ? Promise.reject(stuck()) : undefined)));
  if (!socket) throw new FarhandError('not-running');
  const headers = body && { 'content-type': 'application/json' };
  const call = request({ method, path, headers, createConnection: () => socket });
  socket.setTimeout(timeoutMs, () => call.destroy(stuck()));
  const [response] = (await once(call.end(body && JSON.stringify(body)), 'response')) as [IncomingMessage];
  const reply = await json(response);
  if (response.statusCode === 200) return reply as Reply;
  const { code, message } = (reply as ErrorBody).error;
  throw new FarhandError(code, message);
}

/** For calls that have nothing to do while the daemon is stopped. */
export function unlessStopped(error: unknown): undefined {
  if (!(error instanceof FarhandError && error.code === 'not-running')) throw error;
}

export function daemonStatus(): Promise<DaemonStatus | undefined> {
  return callDaemon<DaemonStatus>('GET', '/desk/status').catch(unlessStopped);
}
