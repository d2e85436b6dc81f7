import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import xterm from '@xterm/headless';
import { openSocket } from './phone.js';
import { until } from './until.js';

/** Gives a sandbox a PATH with every program it had but tmux. Returns the PATH as it was. */
export function hideTmux(box) {
  const before = box.env.PATH;
  const folder = join(box.top, 'no-tmux');
  mkdirSync(folder);
  const seen = new Set(['tmux']);
  for (const from of before.split(':')) {
    for (const name of readdirSync(from))
      if (!seen.has(name) && seen.add(name)) symlinkSync(join(from, name), join(folder, name));
  }
  box.env.PATH = folder;
  return before;
}

/** Watches a terminal through its socket, on a real emulator that would answer any query that reached it. */
export async function viewTerminal(box, phone, id, query = '') {
  const live = await openSocket(`${box.url}/api/terminals/${id}/live?${query}`, phone.headers);
  const screen = new xterm.Terminal({ scrollback: 20_000, allowProposedApi: true });
  const type = (data) => live.send({ type: 'input', data });
  screen.onData(type);
  const take = (message) => {
    if (Buffer.isBuffer(message)) return screen.write(message);
    if (message.type === 'reset') screen.write('\x1bc');
    if (message.cols) screen.write('', () => screen.resize(message.cols, message.rows));
  };
  live.messages.forEach(take);
  live.socket.on('message', (data, binary) => take(binary ? data : JSON.parse(data)));
  const lines = () =>
    Array.from({ length: screen.buffer.active.length }, (_, y) =>
      screen.buffer.active.getLine(y).translateToString(true).trimEnd(),
    );
  const event = (kind) => until(() => live.messages.findLast(({ type }) => type === kind), `a ${kind} event`);
  await event('reset');
  return {
    ...live,
    screen,
    lines,
    type,
    event,
    /** Waits for a line that is this text, or that matches. */
    shows: (wanted) =>
      until(
        () => lines().find((line) => wanted.test?.(line) ?? line === wanted),
        () => `${wanted} on this screen:\n${lines().slice(-40).join('\n')}`,
      ),
  };
}
