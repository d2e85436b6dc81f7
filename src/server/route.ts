import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type * as z from 'zod';
import type { Actor } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { covers, type Role } from '../protocol/roles.ts';
import { validate } from '../protocol/validate.ts';

export interface Caller extends Actor {
  /** What it may do over this connection. */
  role: Role;
  /** What it may do over a trusted one. */
  granted: Role;
}

export interface Call<Body, Query> {
  caller: Caller;
  params: Record<'id' | 'item', string>;
  body: Body;
  query: Query;
  reply: FastifyReply;
}

/** One API route. Declaring it as data lets access control, the API description and the tests share one list. */
export interface Route<Body = unknown, Query = unknown> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  url: string;
  /** `desk` routes exist only on the private socket. */
  role: Role | 'desk';
  summary: string;
  body?: z.ZodType<Body>;
  query?: z.ZodType<Query>;
  handle(call: Call<Body, Query>): unknown;
}

/** Infers a handler's body and query from its schemas. */
export const route = <Body, Query>(declared: Route<Body, Query>): Route => declared;

export function requireRole(caller: Caller, needed: Role): void {
  if (covers(caller.role, needed)) return;
  if (covers(caller.granted, needed)) throw new FarhandError('insecure-control');
  const fix = `On your computer, run \`farhand devices grant ${caller.id} ${needed}\`.`;
  throw new FarhandError('role', `That needs the ${needed} role, and this device has ${caller.granted}. ${fix}`);
}

export function addRoutes(app: FastifyInstance, routes: Route[], identify: (request: FastifyRequest) => Caller): void {
  for (const { method, url, role, body, query, handle } of routes) {
    const admit = (request: FastifyRequest): Caller => {
      const caller = identify(request);
      requireRole(caller, role === 'desk' ? 'control' : role);
      return caller;
    };
    app.route({
      method,
      url,
      // Once before the body is read, so that strangers cost nothing, and again in case of a revocation meanwhile.
      onRequest: async (request) => void admit(request),
      handler: async (request, reply) =>
        (await handle({
          caller: admit(request),
          params: request.params as Call<unknown, unknown>['params'],
          body: body ? validate(body, request.body ?? {}, 'The body') : request.body,
          query: query && validate(query, request.query, 'The query'),
          reply,
        })) ?? {},
    });
  }
}
