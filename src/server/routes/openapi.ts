import * as z from 'zod';
import { Pairing } from '../../protocol/devices.ts';
import { ERRORS } from '../../protocol/errors.ts';
import { type Route, route } from '../route.ts';

const Failure = z.object({ error: z.object({ code: z.enum(Object.keys(ERRORS)), message: z.string() }) });

function schemaOf(schema: z.ZodType, io: 'input' | 'output'): z.core.JSONSchema.JSONSchema {
  const { $schema: _, ...described } = z.toJSONSchema(schema, { io, unrepresentable: 'any' });
  return described;
}

const json = (schema: object): object => ({ content: { 'application/json': { schema } } });

function operation({ method, url, role, summary, body, query, returns }: Omit<Route, 'handle'>): object {
  const inPath = [...url.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const { properties = {}, required = [] } = query ? schemaOf(query, 'input') : {};
  const inQuery = Object.entries(properties).map(([name, schema]) => ({
    name,
    in: 'query',
    required: required.includes(name),
    schema,
  }));
  const success =
    method === 'SOCKET'
      ? { 101: { description: 'A WebSocket' } }
      : { 200: { description: 'Done', ...(returns && json(schemaOf(returns, 'output'))) } };
  return {
    summary,
    'x-role': role,
    parameters: [...inPath, ...inQuery],
    requestBody: body && json(schemaOf(body, 'input')),
    responses: { ...success, default: { $ref: '#/components/responses/Failure' } },
  };
}

/** Describes the routes, itself included, from the very schemas that check their input. */
export function withDescription(routes: Route[], version: string): Route[] {
  const all = [
    ...routes,
    route({
      method: 'GET',
      url: '/api/openapi.json',
      role: 'watch',
      summary: 'This description',
      handle: () => describe(),
    }),
  ];
  function describe(): object {
    const pair = operation({
      method: 'POST',
      url: '',
      role: 'watch',
      summary: 'Trade a pairing code for a token',
      body: Pairing,
      returns: z.object({ token: z.string() }),
    });
    const paths: Record<string, object> = { '/api/pair': { post: { ...pair, 'x-role': undefined, security: [] } } };
    for (const declared of all.filter(({ role }) => role !== 'desk')) {
      const path = declared.url.replace(/:(\w+)/g, '{$1}');
      paths[path] = {
        ...paths[path],
        [declared.method === 'SOCKET' ? 'get' : declared.method.toLowerCase()]: operation(declared),
      };
    }
    return {
      openapi: '3.1.0',
      info: {
        title: 'Farhand',
        version,
        description: 'On a hub, a route also takes `?machine=ID`, and goes to that linked machine.',
      },
      security: [{ token: [] }],
      paths,
      components: {
        securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
        responses: {
          Failure: { description: 'A refusal, which names its cause', ...json(schemaOf(Failure, 'output')) },
        },
      },
    };
  }
  return all;
}
