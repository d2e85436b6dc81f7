import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { duplexPair } from 'node:stream';
import { buffer, json } from 'node:stream/consumers';
import type { Core } from '../core/core.ts';
import type { DeviceApi } from '../core/device-api.ts';
import { type ErrorBody, FarhandError } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import { baseApp } from './base-app.ts';
import { addRoutes, type Route } from './route.ts';

/** Serves the phone's routes over streams in memory, so that roles, limits and the audit log apply as they do there. */
export async function inProcessApi(core: Core, routes: Route[]): Promise<(deviceId: string) => DeviceApi> {
  const app = await baseApp(LIMITS.apiBytes, core.log);
  const offered = routes.filter(({ role }) => role !== 'desk');
  addRoutes(app, core, offered, ({ headers }) => {
    const device = core.store.state.devices.find(({ id }) => id === headers.device);
    if (!device) throw new FarhandError('unpaired');
    return { id: device.id, name: device.name, role: device.role, granted: device.role };
  });
  await app.ready();

  async function open(device: string, method: string, path: string, body?: object): Promise<IncomingMessage> {
    const [near, far] = duplexPair();
    near.on('close', () => far.destroy());
    app.server.emit('connection', far);
    const raw = body instanceof Uint8Array;
    const bytes = raw ? body : body && Buffer.from(JSON.stringify(body));
    const type = raw ? 'application/octet-stream' : 'application/json';
    const headers = { device, ...(bytes && { 'content-type': type, 'content-length': bytes.length }) };
    const call = request({ method, path, headers, createConnection: () => near });
    const [response] = (await once(call.on('error', () => {}).end(bytes), 'response')) as [IncomingMessage];
    response.on('close', () => near.destroy());
    if (response.statusCode === 200) return response;
    const { code, message } = ((await json(response)) as ErrorBody).error;
    throw new FarhandError(code, message);
  }

  return (device) => ({
    call: async <Reply>(method: string, url: string, body?: object) =>
      (await json(await open(device, method, url, body))) as Reply,
    download: async (url) => buffer(await open(device, 'GET', url)),
  });
}
