import { readdirSync, readFileSync, rmSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { join } from 'node:path';
import type { FastifyInstance } from 'fastify';
import * as z from 'zod';
import { CALL_HEADER, HOLD_HEARTBEAT_MS, RUN } from '../../hooks/run-folder.ts';
import type { Agent, HookLine } from '../core/agent.ts';
import { Briefed } from '../core/briefings.ts';
import type { Core } from '../core/core.ts';
import { PROBE_KEY } from '../protocol/health.ts';
import { Outcome } from '../protocol/requests.ts';
import { parseJson, validate } from '../protocol/validate.ts';

const CallHeader = z.object({
  id: z.string().regex(/^[\w-]{8,64}$/),
  at: z.number(),
  pid: z.int().min(2).optional().catch(undefined),
  env: z.record(z.string(), z.string()),
});

/** The response stays open after the answer, so that its closing tells of a bridge that has gone. */
function openLine(response: ServerResponse): HookLine {
  let replied = false;
  const heartbeat = setInterval(() => response.write('\n'), HOLD_HEARTBEAT_MS);
  const reply = (message: object): void => {
    clearInterval(heartbeat);
    if (!replied) response.write(`${JSON.stringify(message)}\n`);
    replied = true;
  };
  response.on('close', () => clearInterval(heartbeat)).flushHeaders();
  return {
    answer: (output, receipt) => reply({ output, receipt }),
    release: () => reply({}),
    onClose: (listener) => (response.destroyed ? queueMicrotask(listener) : void response.on('close', listener)),
  };
}

/** Adds the bridge's routes, and returns a function that replays the calls which found no daemon. */
export function addHookRoutes(app: FastifyInstance, core: Core, agents: Map<string, Agent>, run: string): () => void {
  const folder = join(run, RUN.spool);
  const take = (path: string, header: string, payload: unknown, replayed: boolean, line?: HookLine): void => {
    let held = false;
    try {
      if (path === '/receipts' && 'briefing' in Object(payload))
        core.briefings.delivered(validate(Briefed, payload, 'A receipt'));
      else if (path === '/receipts') core.requests.delivered(validate(Outcome, payload, 'A receipt'));
      else if (PROBE_KEY in Object(payload)) line?.answer(Object(payload));
      else {
        const call = validate(CallHeader, parseJson(Buffer.from(header, 'base64').toString()), 'A hook call');
        held = agents.get(path.split('/')[2] ?? '')?.hook({ ...call, payload, replayed }, line) ?? false;
      }
    } catch (error) {
      core.log.error('A hook call got no decision', error);
    }
    if (!held) line?.release();
  };

  /** A bridge that tired of waiting has left its receipt in the spool, which must count before its leaving does. */
  const replayQuietly = (): void => {
    try {
      replay();
    } catch {} // The next upkeep reports it.
  };

  for (const url of ['/hooks/:agent/ask', '/hooks/:agent/tell', '/receipts']) {
    app.post(url, (request, reply) => {
      const line = url.endsWith('/ask') ? openLine(reply.hijack().raw) : undefined;
      line?.onClose(replayQuietly);
      take(request.url, String(request.headers[CALL_HEADER]), request.body, false, line);
      if (!line) reply.code(204).send();
    });
  }

  function replay(): void {
    const names = readdirSync(folder).filter((name) => !name.endsWith('.part'));
    for (const file of names.sort().map((name) => join(folder, name))) {
      try {
        const [path = '', header = '', ...body] = readFileSync(file, 'utf8').split('\n');
        take(path, header, parseJson(body.join('\n')), true);
      } catch (error) {
        core.log.error('A spooled hook call was dropped', error);
      }
      rmSync(file, { force: true });
    }
  }
  return replay;
}
