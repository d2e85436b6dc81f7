import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { button, flaws, pairedPage } from '../support/browser.js';
import { realClaude } from '../support/real-claude.js';
import { started } from '../support/sandbox.js';
import { bash, say, use } from '../support/scripted-model.js';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

test('a phone watches a real turn: streamed text, a docked card, an image, tasks and a sub-agent', async () => {
  const box = await started();
  box.write('cart.js', 'one\ntwo\n');
  box.write('dot.png', Buffer.from(PIXEL, 'base64'));
  let goOn;
  const rest = new Promise((resolve) => (goOn = resolve));
  const claude = await realClaude(
    box,
    [
      [say(['First line\n', rest]), use('Read', { file_path: 'cart.js' }), use('Read', { file_path: 'dot.png' })],
      [use('Edit', { file_path: 'cart.js', old_string: 'one', new_string: '1\n1½' })],
      [use('TaskCreate', { subject: 'Ship it', description: 'Soon' })],
      [use('TaskUpdate', { taskId: '1', status: 'in_progress' })],
      [use('Agent', { description: 'Check the cart', prompt: 'CHECK it', subagent_type: 'general-purpose' })],
    ],
    {
      args: ['--allowedTools', 'Bash'],
      threads: { CHECK: [[bash('until [ -e go-on ]; do sleep 0.05; done')], [say('All good')]] },
      env: { CLAUDE_CODE_ENABLE_TODO_TOOLS: '1' },
    },
  );
  const { id } = await (await box.pair()).session();
  const page = await pairedPage(box);
  await page.goto(`${box.url}/#/sessions/${id}`);
  const feed = page.locator('.feed:not([inert])');
  const watched = () => readdirSync(`${box.data}/run/flags`).includes(`watching.${claude.pid}`);
  await expect.poll(watched).toBe(true);

  await claude.type('Fix the cart');
  await feed.locator('.draft').getByText('First line').waitFor();
  goOn('Second line');
  await button(page.locator('.dock'), 'Allow').click();
  await button(feed, 'Done Edit cart.js +2 -1').waitFor();
  await feed.getByText(/^Allowed by /).waitFor();
  expect(await feed.getByText('First line').allTextContents()).toEqual(['First line\nSecond line']);
  await button(feed, 'Done Read dot.png').click();
  await expect.poll(() => feed.locator('img').evaluate((image) => image.naturalWidth)).toBe(1);
  await button(page, '0 of 1 Ship it').waitFor();

  await button(page, 'Running 1 sub-agent').click();
  await page.getByRole('link', { name: /Check the cart general-purpose · Running for \d+s Bash until/ }).click();
  await feed.getByRole('button', { name: /^Running Bash until/ }).waitFor();
  box.write('go-on', '');
  await feed.getByText('All good').waitFor();
  await page.getByText(/Ran for \d+s/).waitFor();
  expect(await flaws(page)).toEqual([]);
  await page.getByRole('link', { name: 'Back' }).click();
  await feed
    .getByText(/^Worked for \d+s · [\d.]+k tokens · about \$0\.\d\d$/)
    .first()
    .waitFor();
  expect(await page.locator('.session > header').textContent()).toMatch(/shop.*opus.*\d%/);

  await page.getByRole('link', { name: 'Back' }).click();
  await expect.poll(watched).toBe(false);
  expect(page.problems).toEqual([]);
});
