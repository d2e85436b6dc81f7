import { expect, test } from 'vitest';
import { button, flaws, pairedPage } from '../support/browser.js';
import { linkedMachine } from '../support/linked.js';
import { codexSandbox, realCodex } from '../support/real-codex.js';
import { started } from '../support/sandbox.js';
import { escalate, patchText, say, use } from '../support/scripted-responses.js';

const sees = (within, text) => within.getByText(text).first().waitFor();
const go = (page, path) => page.evaluate((hash) => location.assign(hash), `#${path}`);

test('the hub’s phone answers and steers Codex on a linked machine, over a crash and through its terminal', async () => {
  const [hub, box] = await Promise.all([started(), codexSandbox()]);
  const phone = await hub.pair();
  const machine = await linkedMachine(hub, phone, { box, args: ['--name', 'vps', '--role', 'control'] });
  const page = await pairedPage(hub, { role: 'control' });
  const card = page.getByRole('article');
  box.write('notes.txt', 'one\ntwo\n');
  const edit = use('apply_patch', patchText('*** Update File: notes.txt', '@@', ' one', '-two', '+2'));
  box.model.turns.push([escalate('touch made')], [edit], [say('Finished.')], [say('Heard you.')]);
  const desk = await realCodex(box, { args: ['--sandbox=read-only', '--ask-for-approval=on-request'] });
  await desk.type('make it');
  await card.getByRole('link', { name: 'Open the terminal' }).tap();
  await sees(page.locator('.xterm'), 'touch made');
  await go(page, '/sessions/terminals');
  await page.getByRole('combobox', { name: 'Machine' }).selectOption({ label: 'vps' });
  await page
    .getByRole('link', { name: /make it/ })
    .last()
    .tap();
  await sees(page.locator('.xterm'), 'touch made');
  await phone.call('PUT', '/api/away', { away: true });
  await page.locator('.xterm textarea').press('y');
  await expect.poll(() => box.has('made')).toBe(true);

  await go(page, `/sessions/${(await phone.session()).id}`);
  await sees(card, 'notes.txt');
  expect(await flaws(page)).toEqual([]);

  const pid = box.pid();
  await box.crash();
  await expect.poll(box.pid).not.toBe(pid);
  await machine.is({ online: true });
  await button(card, 'Allow').tap();
  await expect.poll(() => box.read('notes.txt')).toBe('one\n2\n');

  await phone.session('done');
  await page.getByRole('textbox', { name: 'Message' }).fill('and more');
  await button(page, 'Send').tap();
  await sees(page.locator('.feeds'), 'Heard you.');
  expect(await page.locator('.feeds').innerText()).toMatch(/Edit\s+notes\.txt.*Allowed by/s);
  await button(page, 'Session menu').tap();
  await sees(page.getByRole('dialog'), 'Pause');
  expect(await page.getByText(/Step mode|Rules|Switch profile|\/context/).count()).toBe(0);
  expect(page.problems).toEqual([]);
}, 120_000);
