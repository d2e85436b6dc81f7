import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { type Actor, DESK } from '../../core/ports.ts';
import type { TerminalAccess, Terminals, Viewing } from '../../core/terminals.ts';
import { CLOSE } from '../../protocol/live.ts';
import { TerminalInput, TerminalMessage, TerminalSize } from '../../protocol/terminal-messages.ts';
import { SCROLLBACK, type Terminal } from '../../protocol/terminals.ts';
import { parseJson } from '../../protocol/validate.ts';
import { type Route, route } from '../route.ts';
import { dismiss } from '../sockets.ts';

/** How far behind a viewer may be: in what it has acknowledged, or else in what the network has taken. */
const WINDOW = { acknowledged: 128 * 1024, sent: 1024 * 1024 } as const;

const lines = z.coerce.number().int().min(0).max(SCROLLBACK);
const length = z.coerce.number().pipe(TerminalSize.shape.cols).optional();

export function terminalRoutes(core: Core, terminals: Terminals & TerminalAccess): Route[] {
  const record = (by: Actor, action: string, { id, title, sessionId }: Terminal): void =>
    core.record(by, `terminal.${action}`, { sessionId, detail: `${title} (${id})` });
  const typed = (by: Actor): void => {
    if (by.id !== DESK.id) core.presence.remoteInputAt = Date.now();
  };
  return [
    route({
      method: 'GET',
      url: '/api/terminals',
      role: 'control',
      summary: 'Launched agents, shells and, unless `launched` is set, the panes of your own tmux',
      query: z.object({ launched: z.stringbool().optional() }),
      handle: async ({ query }) => ({ terminals: await (query.launched ? terminals.launched() : terminals.list()) }),
    }),
    route({
      method: 'POST',
      url: '/api/terminals',
      role: 'control',
      summary: 'A session’s shell, started in its folder if it has none',
      body: z.strictObject({ sessionId: z.string(), size: TerminalSize.optional() }),
      async handle({ body, caller }) {
        const terminal = await terminals.shell(body.sessionId, body.size);
        record(caller, 'shell', terminal);
        return { terminal };
      },
    }),
    route({
      method: 'GET',
      url: '/api/terminals/:id',
      role: 'control',
      summary: 'One terminal',
      handle: async ({ params }) => ({ terminal: await terminals.get(params.id) }),
    }),
    route({
      method: 'GET',
      url: '/api/terminals/:id/screen',
      role: 'control',
      summary: 'A terminal’s last lines, as plain text',
      query: z.object({ lines: lines.default(100) }),
      handle: async ({ params, query }) => ({ text: await terminals.text(params.id, query.lines) }),
    }),
    route({
      method: 'POST',
      url: '/api/terminals/:id/input',
      role: 'control',
      summary: 'Type or paste into a terminal',
      body: TerminalInput.strict(),
      handle({ params, body, caller }) {
        typed(caller);
        return terminals.input(params.id, body.data, body.paste);
      },
    }),
    route({
      method: 'POST',
      url: '/api/terminals/:id/resize',
      role: 'control',
      summary: 'Resize a terminal that Farhand launched',
      body: TerminalSize.strict(),
      handle: ({ params, body }) => terminals.resize(params.id, body),
    }),
    route({
      method: 'DELETE',
      url: '/api/terminals/:id',
      role: 'control',
      summary: 'End a terminal that Farhand launched, and its program',
      async handle({ params: { id }, caller }) {
        const terminal = await terminals.get(id);
        await terminals.kill(id);
        record(caller, 'kill', terminal);
      },
    }),
    route({
      method: 'SOCKET',
      url: '/api/terminals/:id/live',
      role: 'control',
      summary: 'A terminal’s screen and scrollback, then its output; takes input and sizes',
      query: z.object({
        cols: length,
        rows: length,
        scrollback: lines.default(SCROLLBACK),
        acks: z.stringbool().optional(),
      }),
      async handle({ params: { id }, query: { cols, rows, scrollback, acks = false }, caller, socket }) {
        const event = (message: object): void => socket.send(JSON.stringify(message));
        const opening: Promise<Viewing> = terminals.get(id).then((terminal) => {
          record(caller, 'open', terminal);
          event({ type: 'terminal', terminal });
          return terminals.watch(id, {
            scrollback,
            window: acks ? WINDOW.acknowledged : WINDOW.sent,
            backfill: acks,
            size: cols && rows ? { cols, rows } : undefined,
            event,
            output: (bytes) =>
              socket.send(bytes, { compress: false }, () => acks || whenOpen((viewing) => viewing.took(bytes.length))),
          });
        });
        // Messages may come before the terminal is open. A failure to open it is told once, by the await below.
        const whenOpen = (work: (viewing: Viewing) => void): void => void opening.then(work, () => {});
        socket.on('close', () => whenOpen((viewing) => viewing.close()));
        socket.on('message', (data: Buffer, binary) => {
          try {
            const message = binary
              ? { type: 'input' as const, data, paste: false }
              : TerminalMessage.parse(parseJson(String(data)));
            if (message.type === 'input') typed(caller);
            whenOpen((viewing) => {
              if (message.type === 'input') viewing.input(message.data, message.paste);
              else if (message.type === 'resize') viewing.resize({ cols: message.cols, rows: message.rows });
              else if (message.type === 'ack') viewing.took(message.bytes);
              else event({ type: 'pong' });
            });
          } catch {
            dismiss(socket, CLOSE.refused, 'That message is not part of the protocol.');
          }
        });
        await opening;
      },
    }),
  ];
}
