import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { sandbox, started } from '../support/sandbox.js';
import { expectApproval, SILENT } from './story.js';

const MB = 2 ** 20;
/** A process that needs more heap dies. The test's timeout is the cap on time. */
const capped = (megabytes) => ({ env: { NODE_OPTIONS: `--max-old-space-size=${megabytes}` } });
const nested = (levels) => JSON.parse('['.repeat(levels) + ']'.repeat(levels));

async function story(megabytes) {
  const box = await started(capped(megabytes));
  const [phone, session, pid] = [await box.pair('control'), playedSession(box), box.pid()];
  async function expectUnharmed() {
    await expectApproval(box, phone, 'make', session);
    expect(box.pid()).toBe(pid);
  }
  /** Returns the card of a request, which it denies. */
  async function cardOf(tool, input) {
    const hook = session.ask(tool, input);
    const card = await phone.card();
    await phone.decide(card, { action: 'deny' });
    expect((await hook.decision()).behavior).toBe('deny');
    return card;
  }
  return { box, phone, session, expectUnharmed, cardOf };
}

test('a hook payload of up to 64 MB gets its card within 512 MB', async () => {
  const { session, cardOf, expectUnharmed } = await story(512);
  const content = `${'x'.repeat(62)}\n`.repeat(MB - 64);
  expect((await cardOf('Write', { file_path: 'big.txt', content })).deferredBytes).toBeGreaterThan(60 * MB);
  expect(await session.ask('Write', { file_path: 'big.txt', content: 'x'.repeat(64 * MB) }).done).toEqual(SILENT);
  await expectUnharmed();
});

test('every other limit holds on both of its sides within 96 MB', async () => {
  const { phone, session, cardOf, expectUnharmed } = await story(96);
  await cardOf('mcp__a__b', { deep: nested(62) });
  expect(await session.ask('mcp__a__b', { deep: nested(63) }).done).toEqual(SILENT);

  const labels = async (command) => JSON.stringify((await cardOf('Bash', { command })).risks);
  for (const piece of ['a;', '$(', '{a,b}', 'a|', '"`', '<<a\n', 'sudo ', 'eval '])
    await labels(piece.repeat(Math.floor((128 * 1024) / piece.length)));
  expect(await labels(`echo ${'a'.repeat(128 * 1024 - 5)}`)).toBe('[]');
  expect(await labels(`echo ${'a'.repeat(128 * 1024)}`)).toMatch(/too large/i);

  const status = async (...call) => (await phone.call(...call)).status;
  const away = (bytes) => status('PUT', '/api/away', '{"away":false}'.padEnd(bytes));
  expect([await away(MB), await away(MB + 1)]).toEqual([200, 413]);
  expect(await status('PUT', '/api/away', `[${'{},'.repeat(MB / 3 - 2)}{}]`)).toBe(400);

  const live = await phone.live();
  const presence = (bytes) => live.socket.send('{"type":"presence","visible":false}'.padEnd(bytes));
  presence(MB);
  await expect.poll(() => live.messages).toContainEqual({ type: 'pong' });
  presence(MB + 1);
  expect(await live.closed).toBe(1009);

  const send = (length) => status('POST', `/api/sessions/${session.id}/messages`, { text: 'é'.repeat(length) });
  expect([await send(100_000), await send(100_001)]).toEqual([200, 400]);
  const hook = session.ask('Bash', { command: 'make' });
  const note = 'key=a:'.repeat(20_000).slice(0, 100_000);
  expect((await phone.decide(await phone.card(), { action: 'deny', note })).status).toBe(200);
  expect((await hook.decision()).message.includes(note)).toBe(true);

  const upload = (bytes) => status('POST', '/api/uploads?name=a.bin', Buffer.alloc(bytes));
  expect([await upload(50 * MB), await upload(50 * MB + 1)]).toEqual([200, 413]);
  await expectUnharmed();
});

test('a settings file of up to 4 MB gets its hooks within 256 MB, and a larger one is left alone', async () => {
  const box = await sandbox(capped(256));
  const allow = Array.from({ length: 120_000 }, (_, n) => `Bash(make job-${n})`);
  const settings = JSON.stringify({ permissions: { allow } }, null, 2);
  box.write(box.settingsPath, settings.padEnd(4 * MB + 1));
  expect(await box.cli('start')).toMatchObject({ code: 1, stderr: expect.stringContaining('larger than 4 MB') });
  expect(readFileSync(box.settingsPath)).toHaveLength(4 * MB + 1);
  box.write(box.settingsPath, settings);
  await box.farhand('start');
  await expectApproval(box, await box.pair(), 'make');
});
