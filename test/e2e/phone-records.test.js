import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { decision, jsonLines } from '../support/audit-entries.js';
import { button, flaws, LAN_HOST, lanUrl, pairedPage } from '../support/browser.js';
import { playedSession } from '../support/hook-caller.js';
import { newRepository } from '../support/repository.js';
import { sandbox, started } from '../support/sandbox.js';

const NARROW = { viewport: { width: 320, height: 640 } };

test('a session’s changes are read by file', async () => {
  const box = await started();
  const session = playedSession(box);
  await session.tell('SessionStart', { source: 'startup' });
  const page = await pairedPage(box, NARROW);
  await page.goto(`${box.url}/#/sessions/${session.id}/changes`);
  await page.getByText('Not a git repository').waitFor();
  const git = newRepository(box);
  box.write('src/cart.ts', 'first\n');
  git.commitAll();
  await button(page, 'Refresh').tap();
  await page.getByText('Nothing to commit').waitFor();

  box.write('src/cart.ts', 'second\n');
  git('add', '--all');
  box.write('src/cart.ts', '<img src=x>\n');
  box.write('.env', 'KEY=1\n');
  for (let index = 0; index < 110; index++) box.write(`z/${index}.txt`, `file ${index}\n`);
  await session.tell('UserPromptSubmit', { prompt: 'go' });
  await page.getByText('112 files').waitFor();
  await button(page, 'Show more (12 left)').waitFor();
  await page.getByLabel('Find a file').fill('e');
  await page.getByRole('button', { name: /\.env/ }).tap();
  await page.getByText('needs the control role').waitFor();
  await page.getByLabel('Find a file').fill('CART');
  await page.getByRole('button', { name: /cart\.ts.*partly staged/ }).tap();
  await page.getByText('<img src=x>').waitFor();
  await button(page, 'Staged').tap();
  await page.getByText('second').waitFor();
  expect(await flaws(page)).toEqual([]);

  await box.farhand('stop');
  await button(page, 'Refresh').tap();
  await page.getByText('What is shown may be out of date').waitFor();
  expect(page.problems).toEqual([]);
});

test('on plain HTTP the audit log is searched and exported, and diagnostics are switched on and copied', async () => {
  const box = await sandbox();
  const entries = Array.from({ length: 60 }, (_, index) =>
    decision(Date.now() - 99 + index, { summary: `step ${index}` }),
  );
  entries[0].result = 'denied';
  box.write(join(box.data, 'audit.jsonl'), jsonLines(entries));
  box.write(box.configPath, JSON.stringify({ allowedHosts: [LAN_HOST], controlOnLan: true }));
  await box.farhand('start');
  const page = await pairedPage(box, { ...NARROW, role: 'control', url: lanUrl(box) });
  await page.getByRole('link', { name: 'Settings' }).tap();
  await page.getByRole('link', { name: /Audit log/ }).tap();
  await button(page, 'Show older').tap();
  await page.getByText('step 0').waitFor();
  await button(page, 'Denied').tap();
  await expect.poll(() => page.getByText(/^step/).allTextContents()).toEqual(['step 0']);
  const [download] = await Promise.all([page.waitForEvent('download'), page.getByLabel('Export CSV').tap()]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(/requestId\r\n[^\n]*"step 0"[^\n]*\n$/);
  expect(await flaws(page)).toEqual([]);
  await page.getByLabel('Search').fill('step 1');
  await page.getByText('Nothing fits').waitFor();

  await page.getByRole('link', { name: 'Back' }).tap();
  await page.getByRole('link', { name: /Diagnostics/ }).tap();
  await page.getByText('is listening').waitFor();
  await page.getByRole('switch').tap();
  await page.getByText('Recording started').waitFor();
  await page.getByRole('switch', { checked: true }).waitFor();
  expect(await flaws(page)).toEqual([]);
  await button(page, 'Copy this log').tap();
  await page.getByText('Copied').waitFor();
  await page.goto(`${lanUrl(box)}/#/settings/audit`);
  await page.getByLabel('Search').press('ControlOrMeta+V');
  expect(await page.getByLabel('Search').inputValue()).toContain('Recording started');
  expect(page.problems).toEqual([]);
});
