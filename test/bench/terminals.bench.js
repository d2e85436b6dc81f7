import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { spawn } from '@lydell/node-pty';
import WebSocket from 'ws';
import { cleanUp, later } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { sandbox } from '../support/sandbox.js';
import { hideTmux } from '../support/terminal-viewer.js';
import { medianOf, memoryOf, nextMessage, timed } from './measure.js';

const LINE = 'a line of a build log, long enough to fill most of the width of a terminal';
const FILL = `seq -f '\x16\x1b[32m%g\x16\x1b[m ${LINE}' 10100; echo fil''led\r`;
const FLOOD = `yes '${LINE}'`;
const SIZE = { cols: 100, rows: 30 };

/** `hears` resolves when some text next comes, after typing `keys`. */
function terminal(listen, type) {
  let [tail, waiting] = ['', undefined];
  listen((text) => {
    tail = tail.slice(-100) + text;
    if (waiting && tail.includes(waiting.text)) waiting.resolve();
  });
  const hears = (text, keys) =>
    new Promise((resolve) => {
      [tail, waiting] = ['', { text, resolve }];
      if (keys) type(keys);
    });
  return { hears, type };
}

async function echo({ hears }) {
  await hears('started', `echo star''ted; cat\r`);
  const ms = await medianOf(200, () => delay(3).then(() => timed(() => hears('x', 'x'))));
  await hears('ready>', '\x03');
  return ms;
}

const interrupt = ({ hears }) =>
  medianOf(7, async () => {
    await hears(`${LINE}\r\n${LINE}`, `${FLOOD}\r`);
    await delay(400);
    return timed(() => hears('ready>', '\x03'));
  });

async function bare(box) {
  const pty = spawn('/bin/bash', ['-l'], { ...SIZE, env: box.env, cwd: box.cwd });
  later(() => pty.kill('SIGKILL'));
  const shell = terminal(pty.onData, (keys) => pty.write(keys));
  await shell.hears('ready>');
  const flood = await timed(() => shell.hears('ready>', `${FLOOD} | head -c 100000000\r`));
  return { flood, echo: await echo(shell), interrupt: await interrupt(shell) };
}

export default async function (row) {
  let base;
  for (const name of ['tmux', 'no tmux']) {
    const box = await sandbox();
    if (name !== 'tmux') hideTmux(box);
    box.write(join(box.home, '.bash_profile'), "PS1='ready> '\n");
    base ??= await bare(box);
    await box.farhand('start');
    const session = playedSession(box);
    await session.tell('SessionStart', { source: 'startup' });
    const phone = await box.pair('control');
    const live = await phone.live();
    const { id } = (await phone.post('/api/terminals', { sessionId: session.id, size: SIZE })).body.terminal;
    const view = (acking = true) => {
      const socket = new WebSocket(`ws://127.0.0.1:${box.port}/api/terminals/${id}/live?acks=true`, {
        headers: phone.headers,
      });
      later(() => socket.on('error', () => {}).terminate());
      const listen = (hear) =>
        socket.on('message', (data, binary) => {
          if (binary && acking) socket.send(JSON.stringify({ type: 'ack', bytes: data.length }));
          if (binary) hear(data.toString('latin1'));
        });
      return { socket, ...terminal(listen, (keys) => socket.send(Buffer.from(keys))) };
    };
    const approval = () =>
      timed(async () => {
        const opened = nextMessage(live, ({ type }) => type === 'request.opened');
        const asked = session.ask('Bash', { command: `echo ${performance.now()}` });
        await phone.decide((await opened).message.request, { action: 'allow' });
        await asked.done;
      });

    const shell = view();
    await shell.hears('ready>');
    row(`Key → echo, ${name}`, await echo(shell), 'ms', Math.ceil((base.echo + 5) * 10) / 10, [
      'a bare PTY',
      base.echo,
    ]);

    const printing = await timed(() => shell.hears('filled', FILL));
    const reattach = await medianOf(7, async () => {
      const again = view();
      const ms = await timed(() => again.hears('filled'));
      again.socket.close();
      return ms;
    });
    row(`Reattach with 10,000 lines, ${name}`, reattach, 'ms', 200, ['printing them', printing]);

    const usual = await medianOf(15, approval);
    const stalled = view(false);
    await stalled.hears('filled');
    stalled.socket.pause();
    const before = memoryOf(box.pid());
    let most = before;
    const sampling = setInterval(() => (most = Math.max(most, memoryOf(box.pid()))), 50);
    const flooding = timed(() => shell.hears('flooded', `${FLOOD} | head -c 100000000; echo floo''ded\r`));
    const during = await medianOf(15, approval);
    const flood = await flooding;
    clearInterval(sampling);
    row(`100 MB, one viewer stalled, ${name}`, flood / 1000, 's', undefined, ['a bare PTY', base.flood / 1000]);
    row('  the daemon’s memory at most', most, 'MB', Math.round(before + 64), ['before', before]);
    row('  an approval, hook to hook', during, 'ms', Math.round(usual * 2), ['with no output', usual]);
    await delay(1000);
    row('  Ctrl-C → prompt', await interrupt(shell), 'ms', 200, ['a bare PTY', base.interrupt]);
    await cleanUp();
  }
}
