import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decision, jsonLines } from '../support/audit-entries.js';
import { playedSession } from '../support/hook-caller.js';
import { sandbox, started } from '../support/sandbox.js';

const DAY = 86_400_000;

test('the audit log is filtered, paged, exported and kept within its limit', async () => {
  const box = await sandbox();
  const now = Date.now();
  const formula = {
    summary: '=1+1,"é"\n\u001b[2J',
    detail: '007',
    result: 'denied',
    project: 'Blog',
    sessionId: 'other',
  };
  const recent = Array.from({ length: 120 }, (_, index) => decision(now - DAY + index));
  box.write(join(box.data, 'audit.jsonl'), `${jsonLines([decision(now - 40 * DAY, formula), ...recent])}{"torn`);
  await box.farhand('start');
  const phone = await box.pair('control', 'Tablet');
  const count = async (query) => (await phone.get(`/api/audit?limit=1000&${query}`)).entries.length;

  const times = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = await phone.get(`/api/audit?result=allowed&limit=40&before=${cursor}`);
    expect(page.entries).toHaveLength(40);
    times.push(...page.entries.map(({ at }) => at));
    cursor = page.cursor;
  }
  expect(times.reverse()).toEqual(recent.map(({ at }) => at));
  const once = ['type=action', 'result=denied', 'device=tablet', `device=${phone.id}`, 'session=oth', 'project=blog'];
  for (const query of [...once, 'text=%22%C3%89', 'until=30d', 'since=1h']) expect(await count(query), query).toBe(1);
  expect(await count('text=requestId')).toBe(0);
  expect(await count(`since=${recent[10].at}&until=${new Date(recent[20].at).toJSON()}`)).toBe(10);
  for (const query of ['since=soon', 'since=2027-02-30', 'result=maybe', 'before=x', 'limit=0', 'colour=red'])
    expect((await phone.call('GET', `/api/audit?${query}`)).status, query).toBe(400);

  const csv = await phone.call('GET', '/api/audit/export?format=csv&result=denied');
  expect(csv.headers['content-disposition']).toContain('farhand-audit.csv');
  expect(csv.body).toContain(`,"'=1+1,""é""\n‹U+001B›[2J","'007",`);
  const all = await phone.get('/api/audit/export?type=decision&since=2d');
  expect(all.trim().split('\n').map(JSON.parse)).toEqual(recent);

  await box.farhand('stop');
  await box.farhand('devices', 'revoke', 'Tablet');
  await box.farhand('config', 'set', 'ntfy.token', 'not-for-the-log');
  expect(await box.farhand('audit', '--csv', '--result', 'denied')).toBe(csv.body);
  const desk = await box.farhand('audit', '--device', 'desk');
  expect(desk).toMatch(/device\.revoke +the desk +Tablet\n.*settings\.change +the desk +ntfy\.token\n$/);
  expect((await box.farhand('audit')).trim().split('\n')).toHaveLength(51);
  expect(await box.farhand('audit', '-n', 'all')).toContain('‹U+001B›');
  expect((await box.cli('audit', '--since', 'then')).stderr).toMatch(/since: takes a date/);

  await box.farhand('start');
  const other = await box.pair('control');
  const { cursor } = await other.get('/api/audit');
  expect((await other.call('PATCH', '/api/settings', { 'audit.keepDays': 1 })).status).toBe(403);
  await box.farhand('config', 'set', 'audit.keepDays', '30');
  await expect.poll(async () => (await other.get('/api/audit?until=30d')).entries).toEqual([]);
  expect((await other.get('/api/audit?type=decision&limit=1000')).entries).toHaveLength(120);
  expect((await other.call('GET', `/api/audit?before=${cursor}`)).status).toBe(409);
});

test('diagnostics record events and timings only while switched on, and no content', async () => {
  const box = await started();
  const [phone, control] = [await box.pair(), await box.pair('control')];
  const events = async () => (await phone.get('/api/diagnostics')).events.join('\n');
  expect(await phone.get('/api/diagnostics')).toEqual({
    recording: false,
    events: [],
    log: [expect.stringContaining('is listening')],
  });
  expect((await phone.call('PATCH', '/api/settings', { diagnostics: true })).status).toBe(403);
  await control.call('PATCH', '/api/settings', { diagnostics: true });

  const asked = playedSession(box).ask('Bash', { command: 'echo marmalade' });
  const card = await phone.card();
  await phone.decide(card, { action: 'deny', note: 'marmalade' });
  await asked.done;
  await phone.get('/api/audit?text=marmalade');
  await expect.poll(events).toMatch(/route GET \/api\/audit 200 [\d.]+ ms/);
  await expect.poll(events).toMatch(/hook POST \/hooks\/:agent\/ask 200 [\d.]+ ms/);
  expect(await events()).toContain(`event request.ended ${card.id}`);
  expect(await events()).not.toMatch(/marmalade|shop/);

  await control.call('PATCH', '/api/settings', { diagnostics: false });
  await phone.get('/api/deliveries');
  expect(await box.farhand('logs', '--events')).toContain('Recording stopped');
  expect(await events()).not.toContain('deliveries');
});
