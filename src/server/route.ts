import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { WebSocket } from 'ws';
import type * as z from 'zod';
import type { Core } from '../core/core.ts';
import { withoutKeys } from '../core/known-keys.ts';
import type { Actor } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { CLOSE } from '../protocol/live.ts';
import { covers, type Role } from '../protocol/roles.ts';
import { validate } from '../protocol/validate.ts';
import { dismiss, keepAlive } from './sockets.ts';

export interface Caller extends Actor {
  /** What it may do over this connection. */
  role: Role;
  /** What it may do over a trusted one. */
  granted: Role;
  /** Explains a refusal that is not about a paired device’s role. */
  refusal?(needed: Role): string | undefined;
}

export interface Call<Body, Query> {
  caller: Caller;
  params: Record<'id' | 'item', string>;
  body: Body;
  query: Query;
  /** Both as they came, for sending on. */
  sent: { query: unknown; body: unknown };
}

interface Declared<Body, Query> {
  url: string;
  /** `desk` routes exist only on the private socket. */
  role: Role | 'desk';
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  /** For the API description only. */
  returns?: z.ZodType;
}

interface HttpRoute<Body, Query> extends Declared<Body, Query> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** The body, of any type, is left unread for the handler, which limits its size. */
  streamed?: boolean;
  handle(call: Call<Body, Query> & { reply: FastifyReply }): unknown;
}

interface SocketRoute<Query> extends Declared<unknown, Query> {
  method: 'SOCKET';
  handle(call: Call<unknown, Query> & { socket: WebSocket }): unknown;
}

/** One API route. Declaring it as data lets access control, the API description and the tests share one list. */
export type Route<Body = unknown, Query = unknown> = HttpRoute<Body, Query> | SocketRoute<Query>;

/** Infers a handler's body and query from its schemas. */
export const route = <Body, Query>(declared: Route<Body, Query>): Route => declared;

export function requireRole(caller: Caller, needed: Role): void {
  if (covers(caller.role, needed)) return;
  if (covers(caller.granted, needed)) throw new FarhandError('insecure-control');
  const refusal = caller.refusal?.(needed);
  if (refusal) throw new FarhandError('role', refusal);
  const fix = `On your computer, run \`farhand devices grant ${caller.id} ${needed}\`.`;
  throw new FarhandError('role', `That needs the ${needed} role, and this device has ${caller.granted}. ${fix}`);
}

/** Any route takes `machine`, which says where it goes. */
function withoutMachine(query: unknown): object {
  const { machine: _, ...rest } = query as Record<string, unknown>;
  return rest;
}

/** For routes that only show: where text can be edited and sent back, the label would be saved in the key's place. */
const hideKeys = async (_request: unknown, _reply: unknown, payload: unknown): Promise<unknown> =>
  typeof payload === 'string' ? withoutKeys(payload) : payload;

/** Adds routes to an app. An open socket is closed as soon as its caller's role changes or it is revoked. */
export function addRoutes(
  app: FastifyInstance,
  core: Core,
  routes: Route[],
  identify: (request: FastifyRequest) => Caller,
): void {
  const rechecks = new Set<() => void>();
  const recheckAll = (): void => rechecks.forEach((recheck) => void recheck());
  core.settings.onChange(recheckAll);
  core.store.subscribe(({ type }) => type.startsWith('device.') && recheckAll());

  for (const declared of routes) {
    const { url, role, body, query } = declared;
    const admit = (request: FastifyRequest): Caller => {
      const caller = identify(request);
      requireRole(caller, role === 'desk' ? 'control' : role);
      return caller;
    };
    const callOf = (request: FastifyRequest): Call<unknown, unknown> => ({
      caller: admit(request),
      params: request.params as Call<unknown, unknown>['params'],
      body: body ? validate(body, request.body ?? {}, 'The body') : request.body,
      query: query && validate(query, withoutMachine(request.query), 'The query'),
      sent: { query: request.query, body: request.body },
    });
    // Once before the body is read, so that strangers cost nothing, and again in case of a revocation meanwhile.
    const preParsing = async (request: FastifyRequest): Promise<void> => void admit(request);
    if (declared.method !== 'SOCKET') {
      const handler = async (request: FastifyRequest, reply: FastifyReply): Promise<unknown> =>
        (await declared.handle({ ...callOf(request), reply })) ?? {};
      const onSend = role === 'watch' ? [hideKeys] : [];
      const options = { method: declared.method, url, config: { role }, preParsing, handler, onSend };
      if (!declared.streamed) app.route(options);
      else {
        app.register(async (scope) => {
          scope.removeAllContentTypeParsers();
          scope.addContentTypeParser('*', async () => undefined);
          scope.route(options);
        });
      }
      continue;
    }
    app.get(url, { websocket: true, config: { role }, preParsing }, async (socket, request) => {
      try {
        const call = callOf(request);
        const recheck = (): void => {
          try {
            if (identify(request).role !== call.caller.role) dismiss(socket, CLOSE.refresh);
          } catch {
            dismiss(socket, CLOSE.revoked);
          }
        };
        rechecks.add(recheck);
        keepAlive(socket.on('close', () => rechecks.delete(recheck)));
        await declared.handle({ ...call, socket });
      } catch (error) {
        if (!(error instanceof FarhandError)) core.log.error(`${url} failed`, error);
        dismiss(socket, CLOSE.refused, (error instanceof FarhandError ? error : new FarhandError('internal')).message);
      }
    });
  }
}
