import { expect, test } from 'vitest';
import { realClaude } from '../support/real-claude.js';
import { started } from '../support/sandbox.js';
import { bash, gate, say, use } from '../support/scripted-model.js';

const PLAIN = ['env', '-u', 'TMUX', '-u', 'TMUX_PANE'];
const steer = (phone, { id }, changes) => phone.call('PATCH', `/api/sessions/${id}/steering`, changes);

test('a plain session pauses before its next change, also through a restart, and stops when told', async () => {
  const box = await started();
  const phone = await box.pair();
  const [first, later] = [gate(), gate()];
  const turns = [() => first, [bash('touch one')], () => later, [bash('touch never')]];
  const claude = await realClaude(box, turns, { wrap: PLAIN, args: ['--allowedTools', 'Bash'] });
  await claude.type('go');
  const session = await phone.session(({ status, title }) => status === 'working' && title);
  await steer(phone, session, { paused: true });
  first.open([use('Read', { file_path: box.write('notes.txt', 'read while paused') })]);

  const held = ({ status, heldAction }) => status === 'waiting' && heldAction === 'Bash touch one';
  await phone.session(held);
  expect(claude.model.heard('read while paused')).toBe(true);
  await box.crash();
  await phone.session(held);
  expect(box.has('one')).toBe(false);
  await steer(phone, session, { paused: false });
  await expect.poll(() => claude.model.calls).toHaveLength(3);
  expect(box.has('one')).toBe(true);

  expect((await phone.post(`/api/sessions/${session.id}/stop`)).body.session.stopping).toBe(true);
  later.open([bash('touch two')]);
  await phone.session(({ status, stopping }) => ['idle', 'done'].includes(status) && !stopping);
  expect([box.has('two'), claude.model.calls.length]).toEqual([false, 3]);
  expect((await phone.post(`/api/sessions/${session.id}/stop`)).status).toBe(409);
  expect((await phone.post(`/api/sessions/${session.id}/messages`, { text: 'hello' })).status).toBe(403);
});

test.each(['bypassPermissions', 'auto'])('step mode asks before every change, even in %s mode', async (mode) => {
  const box = await started();
  const phone = await box.pair();
  const write = (name) => [use('Write', { file_path: `${box.cwd}/${name}`, content: name })];
  const claude = await realClaude(box, [write('one'), write('two'), write('three')], {
    mode,
    wrap: PLAIN,
    env: { IS_SANDBOX: '1' },
    args: ['--settings', '{"skipDangerousModePermissionPrompt":true}'],
  });
  const session = await phone.session();
  await steer(phone, session, { step: true });
  await claude.type('go');
  await phone.decide(await phone.card(({ summary }) => summary === 'one'), { action: 'allow' });
  const second = await phone.card(({ summary }) => summary === 'two');
  await steer(phone, session, { step: false });
  await phone.decide(second, { action: 'deny' });
  await expect.poll(() => ['one', 'two', 'three'].filter(box.has)).toEqual(['one', 'three']);
});

test('in tmux Stop interrupts at once, and the next message goes through', async () => {
  const box = await started();
  const phone = await box.pair('control');
  const claude = await realClaude(box, [() => gate(), [bash('touch began; until false; do sleep 1; done')]], {
    args: ['--allowedTools', 'Bash'],
  });
  const session = await phone.session(({ route }) => route === 'typed');
  const stop = () => phone.post(`/api/sessions/${session.id}/stop`);
  await phone.send(session, 'think hard');
  await expect.poll(() => claude.model.calls).toHaveLength(1);
  await phone.session('working');
  await Promise.all([stop(), stop()]);
  await phone.session('idle');

  await (await phone.send(session, 'run it')).comesTo('delivered');
  await expect.poll(() => box.has('began')).toBe(true);
  await stop();
  await phone.session('idle');
  await claude.shows('Interrupted');
  expect(claude.model.calls).toHaveLength(2);
});

test('Stop gets through vim mode, and holds against background work that wakes the agent', async () => {
  const box = await started();
  const phone = await box.pair('control');
  const background = use('Bash', { command: 'until [ -e go-on ]; do sleep 0.05; done', run_in_background: true });
  const turns = [
    [bash('touch began; until false; do sleep 1; done')],
    [background],
    [say('Started')],
    [bash('touch after')],
  ];
  const claude = await realClaude(box, turns, { args: ['--allowedTools', 'Bash'], state: { editorMode: 'vim' } });
  const session = await phone.session(({ route }) => route === 'typed');
  const stop = () => phone.post(`/api/sessions/${session.id}/stop`);
  await phone.send(session, 'loop');
  await expect.poll(() => box.has('began')).toBe(true);
  await stop();
  await phone.session('idle');

  await phone.send(session, 'serve');
  await phone.session(({ statusText }) => statusText === 'Started');
  await stop();
  box.write('go-on', '');
  await expect.poll(() => claude.model.turns).toEqual([]);
  await claude.shows('Stopped from Test phone');
  expect(box.has('after')).toBe(false);
});

test('outside tmux with Away on, Stop leaves the session listening, and the next message is obeyed', async () => {
  const box = await started({ config: { away: true } });
  const phone = await box.pair('control');
  const first = gate();
  const turns = [() => first, [say('Stopped')], [bash('touch instead')]];
  const claude = await realClaude(box, turns, { wrap: PLAIN, args: ['--allowedTools', 'Bash'] });
  await claude.type('go');
  const session = await phone.session(({ status, title }) => status === 'working' && title);
  await phone.post(`/api/sessions/${session.id}/stop`);
  first.open([bash('touch refused')]);
  await phone.session(({ route }) => route === 'listening');
  await phone.send(session, 'do this instead');
  await expect.poll(() => ['refused', 'instead'].filter(box.has)).toEqual(['instead']);
});

test('step mode lasts through /clear', async () => {
  const box = await started();
  const phone = await box.pair('control');
  await realClaude(box, [[bash('touch stepped')]], { args: ['--allowedTools', 'Bash'] });
  const old = await phone.session(({ route }) => route === 'typed');
  await steer(phone, old, { step: true });
  await phone.send(old, '/clear');
  await phone.send(await phone.session(({ id, step, route }) => id !== old.id && step && route === 'typed'), 'go');
  expect((await phone.card()).summary).toBe('touch stepped');
});
