import { expect, test } from 'vitest';
import { button, flaws, pairedPage } from '../support/browser.js';
import { playedSession } from '../support/hook-caller.js';
import { costing, DAY_MS, pastSession } from '../support/past-sessions.js';
import { started } from '../support/sandbox.js';
import { prompt, reply } from '../support/transcript.js';

const NARROW = { viewport: { width: 320, height: 640 } };
const link = (page, name) => page.getByRole('link', { name });

async function swipeLeft(page, row, distance) {
  await row.scrollIntoViewIfNeeded();
  const { y } = await row.boundingBox();
  const touch = await page.context().newCDPSession(page);
  const send = (type, ...xs) =>
    touch.send('Input.dispatchTouchEvent', { type, touchPoints: xs.map((x) => ({ x, y: y + 20 })) });
  await send('touchStart', 240);
  for (let step = 1; step <= 6; step++) await send('touchMove', 240 - (distance * step) / 6);
  await send('touchEnd');
}

test('sessions are grouped by need, and can be searched, renamed, pinned, archived and paged through', async () => {
  const box = await started();
  for (let n = 1; n <= 90; n++) pastSession(box, [prompt(`Old task ${n}.`)], { at: Date.now() - n * DAY_MS });
  const asking = playedSession(box, { cwd: `${box.home}/billing` });
  await asking.tell('UserPromptSubmit', { prompt: 'Refund <b>all</b>' });
  await playedSession(box).tell('UserPromptSubmit', { prompt: 'Build the cart' });
  const page = await pairedPage(box, NARROW);
  asking.ask('Bash', { command: 'make' });
  await link(page, 'Sessions').click();
  const headings = () => page.getByRole('heading', { level: 2 }).allTextContents();
  await expect.poll(headings).toEqual(['billing', 'shop', 'Earlier']);
  await link(page, /Refund <b>all<\/b>.*Needs you/).waitFor();
  expect(await flaws(page)).toEqual([]);

  await swipeLeft(page, link(page, 'Old task 2.'), 50);
  await swipeLeft(page, link(page, 'Old task 1.'), 180);
  await link(page, 'Old task 1.').waitFor({ state: 'detached' });
  expect(await link(page, 'Old task 2.').count()).toBe(1);
  await button(page, 'Undo').tap();
  await link(page, 'Old task 1.').waitFor();

  await button(page, 'Options for Build the cart').press('Enter');
  await button(page, 'Archive').press('Enter');
  await expect.poll(headings).toEqual(['billing', 'Earlier']);
  await expect.poll(() => page.evaluate(() => document.activeElement.textContent)).toBe('Undo');
  await button(page, 'Archived').click();
  await link(page, 'Build the cart').waitFor();
  await button(page, 'Archived').click();

  await expect.poll(() => page.evaluate(() => scrollTo(0, 1e6)).then(() => link(page, 'Old task').count())).toBe(90);
  await page.getByRole('searchbox').fill('task 88');
  await expect.poll(() => link(page, 'Old task').count()).toBe(1);
  await button(page, 'Options for Old task 88.').click();
  await button(page, 'Pin').click();
  await button(page, 'Options for Old task 88.').click();
  await button(page, 'Rename').click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Keeper');
  expect(await flaws(page)).toEqual([]);
  await button(page, 'Save').click();
  await link(page, 'Keeper').waitFor();
  await page.reload();
  await link(page, 'Keeper').waitFor();
  expect(await headings()).toEqual(['billing', 'Pinned', 'Earlier']);
  expect(page.problems).toEqual([]);
});

test('usage is charted and readable by keyboard, and recovers from a failed load', async () => {
  const box = await started();
  const page = await pairedPage(box, { ...NARROW, role: 'watch' });
  await link(page, 'Settings').click();
  await link(page, 'Usage').click();
  await page.getByText('No usage in this range').waitFor();

  const yesterday = new Date().setHours(-12);
  const dear = pastSession(box, [prompt('Rewrite it all'), reply('a', costing(12))], { at: yesterday });
  pastSession(box, [prompt('Try it'), reply('b', costing(1, { model: 'home-made' }))], { project: 'lab' });
  await page.route('**/api/usage*', (call) => call.abort(), { times: 1 });
  await button(page, '7 days').click();
  await button(page, 'Try again').click();
  await page.getByText('250k tokens have no known price').waitFor();
  const day = page.getByRole('slider', { name: 'Day' });
  await day.press('ArrowLeft');
  await expect.poll(() => day.getAttribute('aria-valuetext')).toContain('$12.00 · 3M tokens');
  expect(await link(page, 'Rewrite it all').getAttribute('href')).toBe(`#/sessions/${dear.id}`);
  expect(await flaws(page)).toEqual([]);

  await link(page, 'Sessions').click();
  await link(page, 'Try it').waitFor();
  expect(await page.getByRole('button', { name: 'Options' }).count()).toBe(0);
  expect(page.problems).toEqual([]);
});
