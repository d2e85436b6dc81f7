import { expect, test } from 'vitest';
import { button, flaws, pairedPage } from '../support/browser.js';
import { prepareClaude, realClaude } from '../support/real-claude.js';
import { sandbox } from '../support/sandbox.js';
import { say, scriptedModel } from '../support/scripted-model.js';

test('a phone starts, ends and resumes a session, and continues one that it cannot reach', async () => {
  const box = await sandbox();
  const model = await scriptedModel([[say('Started from the phone')]]);
  Object.assign(box.env, prepareClaude(box, model));
  box.write(box.settingsPath, JSON.stringify({ permissions: { defaultMode: 'default' } }));
  await box.farhand('start');
  const page = await pairedPage(box, { role: 'control' });
  await page.getByRole('link', { name: 'Sessions' }).tap();
  await page.getByRole('link', { name: 'New session' }).tap();

  await page.getByLabel('Folder').fill('~/missing');
  await button(page, 'Start').tap();
  await page.getByText('does not exist').waitFor();
  await page.getByLabel('Folder').fill('~');
  await button(page, 'Browse').tap();
  await page.getByRole('dialog').getByRole('button', { name: /^shop/ }).tap();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Choose/ })
    .tap();
  await expect.poll(() => page.getByLabel('Folder').inputValue()).toBe(box.cwd);
  await page.getByLabel('First prompt').fill('Begin');
  await page.getByText('autonomous').tap();
  await button(page, 'Start').tap();
  await page.getByText('Start without permission prompts?').waitFor();
  await button(page, 'Cancel').tap();
  await page.getByText('Your usual settings').tap();
  expect(await flaws(page)).toEqual([]);
  await button(page, 'Start').tap();
  await page.getByText('Started from the phone').waitFor();

  await page.getByRole('button', { name: /menu|options/i }).tap();
  await page.getByRole('button', { name: /^End session/ }).tap();
  await page.getByRole('button', { name: /^Tap again/ }).tap();
  await page.getByText('This session has ended.').waitFor();
  await page.getByRole('button', { name: /menu|options/i }).tap();
  await page.getByRole('button', { name: /^Resume/ }).tap();
  await page.getByText('Typed into its terminal').waitFor();

  const desk = await realClaude(box, [[say('Said at the desk')]], { wrap: ['env', '-u', 'TMUX', '-u', 'TMUX_PANE'] });
  await desk.type('Hello');
  const { id } = await (await box.pair()).session(({ route, status }) => route === 'none' && status === 'done');
  await page.goto(`${box.url}/#/sessions/${id}`);
  await button(page, 'What works').tap();
  await page.getByRole('button', { name: /^Continue here/ }).tap();
  await page.getByText('This is a copy').waitFor();
  await page.getByText('Typed into its terminal').waitFor();
  expect(page.url()).not.toContain(id);
  expect(page.problems).toEqual([]);
});
