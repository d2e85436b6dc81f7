import { expect, test } from 'vitest';
import { withBot } from '../support/fake-telegram.js';
import { playedSession } from '../support/hook-caller.js';
import { serve } from '../support/loopback.js';
import { run } from '../support/sandbox.js';

const prompts = (box) => box.audit().flatMap(({ action, detail }) => (action === 'message.send' ? detail : []));
const names = ({ buttons }) => buttons.map(({ text }) => text);

async function chatting() {
  const { box, telegram } = await withBot('control');
  const session = playedSession(box);
  await session.tell('SessionStart');
  await telegram.ask('/target shop', 'Messages now go to');
  return { box, telegram, session };
}

test('text arrives as it was typed, a forward is no command, and an edit is not taken silently', async () => {
  const { box, telegram } = await chatting();
  const entities = [
    { type: 'italic', offset: 7, length: 4 },
    { type: 'code', offset: 20, length: 8 },
    { type: 'text_link', offset: 32, length: 4, url: 'https://example.com/a' },
  ];
  await telegram.ask('🙂 fix init.py, run npm test as here', 'queued', { entities });
  await telegram.ask('/away on', 'queued', { forward_origin: { type: 'hidden_user', sender_user_name: 'Sender' } });
  expect(prompts(box)).toEqual([
    '🙂 fix __init__.py, run `npm test` as here (https://example.com/a)',
    'Forwarded message: /away on',
  ]);
  expect((await telegram.ask(undefined, '', { audio: telegram.file('bug.mp3', 'sound') })).text).toContain('queued');
  await telegram.ask('/away on', 'An edit', { edit_date: Math.floor(Date.now() / 1000) });
  expect(box.audit().filter(({ action }) => action === 'away.on')).toEqual([]);
});

test('a card is whole or cannot be allowed, and a stray copy of it says so', async () => {
  const { box, telegram } = await withBot('approve');
  const session = playedSession(box);
  telegram.faults.sendMessage = ['lost'];
  const hook = session.ask('Bash', { command: 'echo token="a && rm -r build"' });
  const [stray, card] = [await telegram.shows('[masked]'), await telegram.shows('[masked]', 1)];
  expect(card.text).not.toContain('rm -r');
  expect(names(card)).toEqual(['Deny']);
  expect(await telegram.tap(stray, 'Deny')).toContain('out of date');
  await Promise.all([telegram.tap(card, 'Deny'), telegram.shows('Denied by Telegram')]);
  expect((await hook.decision()).behavior).toBe('deny');
  expect(names(stray)).toEqual([]);

  session.ask('ExitPlanMode', { plan: `Rename ${'`a` '.repeat(120)}\n\n[Afterwards]: deploy` });
  await telegram.shows('[Afterwards]: deploy');
  expect(telegram.refused).toEqual([]);
});

test('while Telegram makes the bot wait, what the owner writes is still acted on', async () => {
  const { box, telegram, session } = await chatting();
  const hook = session.ask('Bash', { command: 'touch a' });
  const card = await telegram.shows('touch a');
  box.write('a.txt', 'fetched');
  telegram.faults.sendMessage = [[429, 'Too Many Requests', { retry_after: 600 }]];
  for (const text of ['/help', '/status', '/get a.txt', '/target shop']) telegram.say(text);
  telegram.say('Not now', { replyTo: card });
  await expect.poll(() => box.audit().some(({ detail }) => detail === 'Not now')).toBe(true);
  expect((await hook.decision()).message).toContain('Not now');
});

test('what was sent while the computer slept is not run', async () => {
  const { box, telegram } = await withBot('approve');
  const sleeper = box.write(
    'sleeper.cjs',
    `const { now } = Date;
    Date.now = () => now() + (require('node:fs').existsSync(__dirname + '/slept') ? 7_200_000 : 0);`,
  );
  await box.farhand('stop');
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(sleeper)}`;
  await box.farhand('start');
  await telegram.ask('/away off', 'Away is off');
  box.write('slept', '');
  expect((await telegram.ask('/away on', '')).text).toContain('so it was not run');
});

test('after a restart, an option tapped meanwhile counts, and a card that had not left is sent', async () => {
  const pushed = [];
  const other = await serve((_request, response, body) => response.end('{}', () => pushed.push(String(body))));
  const { box, telegram } = await withBot('approve', { config: { ntfy: { server: other.url, topic: 'alerts' } } });
  const session = playedSession(box);
  const options = ['Red', 'Green'].map((label) => ({ label, description: 'paint' }));
  const asked = session.ask('AskUserQuestion', { questions: [{ question: 'Walls?', options, multiSelect: false }] });
  const quiz = await telegram.shows('Walls?');
  await telegram.ask('/help', 'approve role');
  telegram.faults.sendMessage = [[429, 'Too Many Requests', { retry_after: 600 }]];
  session.ask('Bash', { command: 'touch later' });
  await expect.poll(() => pushed.join()).toContain('touch later');

  // The hooks are slower to come back than the bot.
  const children = await run('pgrep', ['-P', String(process.pid), '-f', box.data], { env: box.env });
  const hooks = children.stdout.match(/\d+/g).map((pid) => -pid);
  expect(hooks).toHaveLength(2);
  for (const pid of hooks) process.kill(pid, 'SIGSTOP');
  await box.crash();
  const tapped = telegram.tap(quiz, 'Green');
  await box.farhand('start');
  await telegram.ask('/away off', 'Away is off');
  for (const pid of hooks) process.kill(pid, 'SIGCONT');
  expect(await tapped).toBe('Answered by Telegram');
  await telegram.shows('touch later');
  expect((await asked.decision()).updatedInput.answers).toEqual({ 'Walls?': 'Green' });
});
