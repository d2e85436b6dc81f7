import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { started } from '../support/sandbox.js';
import { until } from '../support/until.js';

const SILENT = { code: 0, stdout: '', stderr: '' };
const SUBAGENT = { agent_id: 'a1', agent_type: 'Explore' };

async function story(options) {
  const box = await started(options);
  return { box, phone: await box.pair(), session: playedSession(box) };
}

test('two phones and a double tap yield one decision, also after a restart', async () => {
  const { box, phone, session } = await story();
  const other = await box.pair('approve', 'Tablet');
  const hook = session.ask('Bash', { command: 'make' });
  const card = await phone.card();
  const taps = () => [
    phone.decide(card, { action: 'allow' }),
    phone.decide(card, { action: 'allow' }),
    other.decide(card, { action: 'deny' }),
  ];
  const statuses = (await Promise.all(taps())).map(({ status }) => status);
  const { behavior } = await hook.decision();
  expect(statuses).toEqual(behavior === 'allow' ? [200, 200, 409] : [409, 409, 200]);

  await box.crash();
  await box.farhand('start');
  expect((await Promise.all(taps())).map(({ status }) => status)).toEqual(statuses);
  expect(box.audit().filter(({ type }) => type === 'decision')).toHaveLength(1);
});

test('a tap that is retried through an outage is delivered once', async () => {
  const { box, phone, session } = await story();
  const hooks = [1, 2, 3].map((n) => session.ask('Bash', { command: `make ${n}` }));
  const card = await phone.card(({ summary }) => summary === 'make 2');
  await expect.poll(phone.requests).toHaveLength(3);
  await box.crash();
  const reply = await until(() => phone.decide(card, { action: 'allow' }).catch(() => {}));
  expect(reply.status).toBe(200);
  expect(await hooks[1].decision()).toEqual({ behavior: 'allow' });
  await expect.poll(phone.requests).toHaveLength(2);

  await box.farhand('stop');
  expect(await Promise.all([hooks[0].done, hooks[2].done])).toEqual([SILENT, SILENT]);
  expect(await session.ask('Bash', { command: 'make' }).done).toEqual(SILENT);
  expect(box.pid()).toBeUndefined();
});

test('a frozen daemon holds nothing up, and stop ends it', async () => {
  const { box, session } = await story();
  process.kill(box.pid(), 'SIGSTOP');
  const stopping = box.farhand('stop');
  expect(await session.ask('Bash', { command: 'make' }, SUBAGENT).done).toEqual(SILENT);
  expect(await stopping).toContain('has stopped');
});

test('events that find no daemon are replayed by the next', async () => {
  const { box, phone, session } = await story();
  await box.crash();
  await session.tell('UserPromptSubmit', { prompt: 'Fix the cart' });
  await session.tell('Stop', { last_assistant_message: 'Fixed.' });
  await box.farhand('start');
  expect(await phone.sessions()).toMatchObject([{ id: session.id, title: 'Fix the cart', status: 'done' }]);
  expect(readdirSync(`${box.data}/run/spool`)).toEqual([]);
});

test('a hidden prompt is held only while someone could answer it and the desk is unused', async () => {
  const box = await started();
  const session = playedSession(box);
  const ask = () => session.ask('Bash', { command: 'make' }, SUBAGENT);
  await box.pair('watch');
  expect(await ask().done).toEqual(SILENT);

  const phone = await box.pair();
  const held = ask();
  const card = await phone.card();
  expect(card.expiresAt - card.createdAt).toBe(45_000);
  await session.tell('UserPromptSubmit', { prompt: '<task-notification>done</task-notification>' });
  await session.tell('Stop', { background_tasks: [{ status: 'running' }] });
  expect(await phone.requests()).toHaveLength(1);
  await session.tell('UserPromptSubmit', { prompt: 'hello' });
  expect(await held.done).toEqual(SILENT);
  expect(await ask().done).toEqual(SILENT);

  await phone.call('PUT', '/api/away', { away: true });
  const away = ask();
  expect((await phone.card()).expiresAt).toBeUndefined();
  await phone.decide(await phone.card(), { action: 'terminal' });
  expect(await away.done).toEqual(SILENT);
});

test('a tool that has run clears its own card and no other', async () => {
  const { phone, session } = await story();
  const hooks = ['make a', 'make b'].map((command) => session.ask('Bash', { command }));
  await expect.poll(phone.requests).toHaveLength(2);
  await session.tell('PostToolUse', { tool_name: 'Bash', tool_input: { command: 'make b' }, tool_use_id: 't1' });
  expect(await hooks[1].done).toEqual(SILENT);
  expect(await phone.requests()).toMatchObject([{ summary: 'make a' }]);
});

test('large input shows its size and loads whole on demand', async () => {
  const { phone, session } = await story();
  const command = `echo ${'é'.repeat(3_000_000)}; rm -rf build`;
  session.ask('Bash', { command });
  const card = await phone.card();
  expect(card.parts).toEqual([]);
  expect(card.deferredBytes).toBeGreaterThan(6_000_000);
  expect((await phone.get(`/api/requests/${card.id}`)).request.parts[0].text === command).toBe(true);
});

test('malformed and oversized bodies get a clear error and never a decision', async () => {
  const { box, phone, session } = await story();
  const deep = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  for (const input of [
    '',
    '{"half',
    '[]',
    deep,
    '{"hook_event_name":"PermissionRequest"}',
    Buffer.alloc(65 * 2 ** 20, 32),
  ]) {
    expect(await session.runHook('PermissionRequest', input).done).toEqual(SILENT);
  }
  expect(await box.farhand('logs')).toContain('session_id');

  session.ask('Bash', { command: 'make' });
  const card = await phone.card();
  const refusals = [
    ['{"action": allow}', 400, 'not valid JSON'],
    [deep, 400, 'deeper than 64'],
    [{ action: 'yes' }, 400, 'action'],
    [{ action: 'allow', updatedInput: {} }, 400, 'updatedInput'],
    [{ action: 'allow', suggestion: 3 }, 400, 'no suggestion 3'],
    [{ action: 'allow', interrupt: true }, 400, 'Only a denial'],
    [{ action: 'deny', note: 'x'.repeat(100_001) }, 400, 'note'],
    [{ action: 'deny', note: 'x'.repeat(1_100_000) }, 413, '1 MB'],
  ];
  for (const [body, status, cause] of refusals) {
    expect(await phone.decide(card, body)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(cause) } },
    });
  }
  expect(await phone.requests()).toHaveLength(1);
});

test('secrets reach the card, but not the log or the record', async () => {
  const { box, phone, session } = await story();
  const key = `ghp_${'a1B2'.repeat(9)}`;
  session.ask('Bash', { command: `GITHUB_TOKEN=${key} gh pr list` });
  const card = await phone.card();
  expect(card.parts[0].text).toContain(key);
  await phone.decide(card, { action: 'deny', note: `Never use ${key}` });
  const kept = JSON.stringify(box.audit()) + (await box.farhand('logs'));
  for (const secret of [key, phone.token]) expect(kept).not.toContain(secret);
});

test('whichever of two identical prompts the desk answered, the remaining card reaches the other', async () => {
  const { phone, session } = await story();
  const input = { command: 'make' };
  const hooks = [session.ask('Bash', input), session.ask('Bash', input)];
  await expect.poll(phone.requests).toHaveLength(2);
  await session.tell('PostToolUse', { tool_name: 'Bash', tool_input: input, tool_use_id: 't1' });
  expect(await phone.requests()).toHaveLength(1);
  await phone.decide(await phone.card(), { action: 'allow' });
  expect(await Promise.all(hooks.map(({ decision }) => decision()))).toEqual([
    { behavior: 'allow' },
    { behavior: 'allow' },
  ]);
});
