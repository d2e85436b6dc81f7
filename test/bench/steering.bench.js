import { spawn } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { later } from '../support/clean-up.js';
import { realClaude } from '../support/real-claude.js';
import { started } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { medianOf, memoryOf, timed } from './measure.js';

const ROUNDS = 11;
/** Long enough for the agent to be at rest. */
const SETTLE_MS = 500;

export default async function (row) {
  const box = await started();
  const phone = await box.pair('control');
  const claude = await realClaude(box, []);
  const session = await phone.session(({ route }) => route === 'typed');
  // Keys go through a client that is already connected, so that starting tmux is not timed.
  const control = spawn('tmux', ['-S', claude.socket, '-C', 'attach', '-f', 'no-output,ignore-size'], { env: box.env });
  later(() => control.kill());
  async function untilAsked(submit) {
    await delay(SETTLE_MS);
    const [index, start] = [claude.model.calls.length, performance.now()];
    await submit();
    const { at } = await until(() => claude.model.calls[index]);
    await phone.session('done');
    return at - start;
  }
  const sent = await medianOf(ROUNDS, (round) => untilAsked(() => phone.send(session, `from the phone ${round}`)));
  const entered = await medianOf(ROUNDS, (round) => {
    claude.press('-l', `at the desk ${round}`);
    return untilAsked(() => control.stdin.write('send-keys Enter\n'));
  });
  row('Send → the model is asked, idle in tmux', sent, 'ms', 300, ['Enter at the desk', entered]);

  const bytes = Buffer.alloc(50 * 2 ** 20, 1);
  const before = memoryOf(box.pid(), 'VmHWM');
  async function upload() {
    const { status } = await phone.call('POST', '/api/uploads?name=film.mov', bytes);
    if (status !== 200) throw new Error(`The upload was answered with ${status}`);
  }
  const uploaded = await medianOf(3, () => timed(upload));
  const written = await medianOf(3, (round) => timed(() => writeFile(join(box.top, `plain-${round}`), bytes)));
  row('A 50 MB upload, on loopback', uploaded, 'ms', undefined, ['writing the file', written]);
  row('Peak memory over three such uploads', memoryOf(box.pid(), 'VmHWM'), 'MB', undefined, ['before them', before]);
}
