import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { FastifyReply, FastifyRequest } from 'fastify';
import type { Core } from '../core/core.ts';
import type { Event } from '../protocol/state.ts';

type Write = (kind: string, text: string) => void;

const HANDLER_STARTS = 'tracing:fastify.request.handler:start';
const LOOP_REPORT_MS = 10_000;
const LOOP_RESOLUTION_MS = 10;

/** Only what looks like an id is written, whatever a later kind of event carries. */
function idOf(event: Event): string {
  const holders: Record<string, unknown>[] = [event, ...Object.values(event)];
  const id = holders.map((holder) => holder?.requestId ?? holder?.id).find(Boolean);
  return typeof id === 'string' && /^[\w-]{1,64}$/.test(id) ? ` ${id}` : '';
}

function record({ store }: Core, write: Write): () => void {
  // A route is named by its pattern, since the address itself may hold a file's name or a search.
  const timeCall = (message: unknown): void => {
    const { request, reply } = message as { request: FastifyRequest; reply: FastifyReply };
    const { url = '(unknown)' } = request.routeOptions;
    if (url === '/api/diagnostics' || request.ws) return;
    const start = performance.now();
    reply.raw.once('close', () => {
      const took = `${(performance.now() - start).toFixed(1)} ms`;
      write(url.startsWith('/hooks/') ? 'hook' : 'route', `${request.method} ${url} ${reply.statusCode} ${took}`);
    });
  };
  subscribe(HANDLER_STARTS, timeCall);
  const stopEvents = store.subscribe((event) => write('event', event.type + idOf(event)));
  const delays = monitorEventLoopDelay({ resolution: LOOP_RESOLUTION_MS });
  const late = (nanoseconds: number): string => Math.max(0, nanoseconds / 1e6 - LOOP_RESOLUTION_MS).toFixed(1);
  delays.enable();
  const timer = setInterval(() => {
    const memory = Math.round(process.memoryUsage.rss() / 2 ** 20);
    write('loop', `delay p99 ${late(delays.percentile(99))} ms, max ${late(delays.max)} ms; memory ${memory} MB`);
    delays.reset();
  }, LOOP_REPORT_MS);
  write('info', 'Recording started');
  return () => {
    unsubscribe(HANDLER_STARTS, timeCall);
    stopEvents();
    delays.disable();
    clearInterval(timer);
    write('info', 'Recording stopped');
  };
}

/** Records events and timings, never content, while the `diagnostics` setting is on. Off, it listens to nothing. */
export function recordWhenAsked(core: Core, write: Write): void {
  let stop: (() => void) | undefined;
  const follow = (): void => {
    if (core.settings.current.diagnostics) stop ??= record(core, write);
    else stop = void stop?.();
  };
  follow();
  core.settings.onChange(follow);
}
