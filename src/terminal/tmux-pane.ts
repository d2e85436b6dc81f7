import { randomUUID } from 'node:crypto';
import type { Pane, Screen, Whereabouts } from '../core/pane.ts';
import { output, rawPasteFlags, socketOf, type TmuxServer, tmux, userServer } from './tmux.ts';

const ESCAPE = '\x1b';
const SEQUENCE = new RegExp(`${ESCAPE}\\[([\\d;:]*)m|${ESCAPE}\\][^${ESCAPE}]*${ESCAPE}\\\\`);

/** Reads what `capture-pane -e` printed. Attributes carry on from one line to the next. */
export function parseCapture(captured: string): Omit<Screen, 'cursor'> {
  let [plain, undimmed, dim] = ['', '', false];
  for (const [index, piece] of captured.split(SEQUENCE).entries()) {
    if (index % 2 === 0) {
      plain += piece;
      undimmed += dim ? piece.replace(/[^\n]/gu, ' ') : piece;
      continue;
    }
    for (const code of piece?.replace(/\b[345]8;(5;\d+|2;\d+;\d+;\d+)/g, '39').split(';') ?? []) {
      if (['', '0', '2', '22'].includes(code)) dim = code === '2';
    }
  }
  return { lines: plain.split('\n'), undimmed: undimmed.split('\n') };
}

/** Whether a process is running in the foreground of a terminal device. */
export async function isInFront(pid: number, tty: string): Promise<boolean> {
  const fields = await output('ps', ['-o', 'tty=', '-o', 'pgid=', '-o', 'tpgid=', '-o', 'stat=', '-p', String(pid)]);
  const [device, group, front, state = ''] = fields.trim().split(/\s+/);
  return `/dev/${device}` === tty && group === front && !/^[TZ]/.test(state);
}

export function tmuxPane({ TMUX, TMUX_PANE: target }: Whereabouts): Pane | undefined {
  return target && /^%\d+$/.test(target) ? paneOn(userServer(socketOf(TMUX)), target) : undefined;
}

export function paneOn(server: TmuxServer, target: string): Pane {
  let flags: Promise<string> | undefined;
  const ask = (format: string): string[] => ['display-message', '-p', '-t', target, format];
  return {
    runs: (pid) =>
      tmux(server, ask('#{pane_tty}'))
        .then((tty) => isInFront(pid, tty.trim()))
        .catch(() => false),
    async screen() {
      const printed = await tmux(server, [
        ...ask('#{cursor_x} #{cursor_y}'),
        ';',
        'capture-pane',
        '-p',
        '-e',
        '-t',
        target,
      ]);
      const firstBreak = printed.indexOf('\n');
      const [x = 0, y = 0] = printed.slice(0, firstBreak).split(' ').map(Number);
      return { ...parseCapture(printed.slice(firstBreak + 1)), cursor: { x, y } };
    },
    async write(input) {
      // Unlike send-keys, a buffer passes copy mode by and is not repeated to synchronised panes.
      flags ??= rawPasteFlags(server);
      const buffer = ['-b', `farhand-${randomUUID()}`];
      await tmux(
        server,
        ['load-buffer', ...buffer, '-', ';', 'paste-buffer', await flags, ...buffer, '-t', target],
        input,
      );
    },
  };
}
