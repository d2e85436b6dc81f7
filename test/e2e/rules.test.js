import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GUARDS } from '../../src/agents/claude/rules/dangers.ts';
import { ruleProblem, TOOLS } from '../../src/agents/claude/rules/problems.ts';
import { anyRule } from '../support/any-rule.js';
import { button, flaws, lanUrl, launchBrowser, pairedPage } from '../support/browser.js';
import { playedSession } from '../support/hook-caller.js';
import { CLAUDE_VERSION, OLDEST_CLAUDE } from '../support/programs.js';
import { prepareClaude, realClaude } from '../support/real-claude.js';
import { run, sandbox, started } from '../support/sandbox.js';
import { bash, scriptedModel } from '../support/scripted-model.js';

const VERSIONS = [CLAUDE_VERSION, OLDEST_CLAUDE];
const LOCAL = '.claude/settings.local.json';

test.each(VERSIONS)('Claude Code %s takes every rule that Farhand accepts, without a word', async (claudeVersion) => {
  const box = await sandbox({ claudeVersion });
  const rules = [...new Set([...fc.sample(anyRule, 1500), ...TOOLS, ...GUARDS.flatMap(({ rules }) => rules)])];
  const accepted = (list) => rules.filter((rule) => !ruleProblem({ list, rule }));
  const permissions = { allow: accepted('allow'), ask: accepted('ask'), defaultMode: 'acceptEdits' };
  box.write(box.settingsPath, JSON.stringify({ permissions }));
  const env = { ...box.env, ...prepareClaude(box, await scriptedModel()) };
  const args = ['-p', 'go', '--output-format', 'stream-json', '--verbose'];
  const { stdout, stderr } = await run('claude', args, { env, cwd: box.cwd });
  expect(stderr).toBe('');
  expect(stdout).toContain('"permissionMode":"acceptEdits"');
  // The oldest version complains only on its screen, in place of the prompt.
  expect((await realClaude(box, [])).screen()).not.toMatch(/Settings (Error|Warning)/);
});

test.each(VERSIONS)('the ready-made rules raise a card in bypass mode on %s', async (claudeVersion) => {
  const box = await started({ claudeVersion });
  const phone = await box.pair('control');
  const add = (await phone.get('/api/rules')).guards.flatMap(({ rules }) =>
    rules.map((rule) => ({ list: 'ask', rule })),
  );
  await phone.call('PATCH', '/api/rules', { scope: 'user', add });
  box.write('old/kept', '');
  const commands = ['git push', 'git -C . push origin', 'npm run deploy', 'rm -rf old', 'true && rm -f -r old'];
  const claude = await realClaude(
    box,
    ['touch free', ...commands].map((command) => [bash(command)]),
    {
      mode: 'bypassPermissions',
      env: { IS_SANDBOX: '1' },
      args: ['--settings', '{"skipDangerousModePermissionPrompt":true}'],
    },
  );
  await claude.type('go');
  for (const command of commands)
    await phone.decide(await phone.card(({ summary }) => summary === command), { action: 'deny' });
  expect([box.has('free'), box.has('old/kept')]).toEqual([true, true]);
});

test('a running session obeys a suggested rule once it is added, and asks again once it is removed', async () => {
  const box = await started();
  const phone = await box.pair('control');
  let going = true;
  const again = () => (going ? claude.model.turns.push(again) && [bash('npm root')] : undefined);
  const claude = await realClaude(box, [again]);
  await claude.type('go');
  const path = `/api/rules?session=${(await phone.session()).id}`;
  const approve = async () => phone.decide(await phone.card(), { action: 'allow' });
  for (let count = 0; count < 3; count++) await approve();
  const [{ rule }] = (await phone.get(path)).suggestions;
  expect(rule).toBe('Bash(npm root *)');
  const entries = [{ list: 'allow', rule }];
  await phone.call('PATCH', path, { scope: 'local', add: entries });

  // Claude Code takes a moment to notice the file.
  let lastAsked = claude.model.calls.length;
  const unasked = async () => {
    for (const card of await phone.requests()) {
      lastAsked = claude.model.calls.length;
      await phone.decide(card, { action: 'allow' });
    }
    return claude.model.calls.length - lastAsked;
  };
  await expect.poll(unasked).toBeGreaterThan(2);
  await phone.call('PATCH', path, { scope: 'local', remove: entries });
  expect((await phone.card()).summary).toBe('npm root');
  going = false;
});

test('the page edits rules, warns first, shows a broken file, and says how to get control', async () => {
  const box = await started({ config: { allowedHosts: ['lan.test'] } });
  const browser = await launchBrowser();
  const session = playedSession(box);
  await session.tell('SessionStart');
  box.write('.claude/settings.json', '{oops');
  const page = await pairedPage(box, { browser, role: 'control', viewport: { width: 320, height: 640 } });
  const saved = () => box.has(LOCAL) && JSON.parse(box.read(LOCAL)).permissions;
  const shows = async (text, on = page) => {
    await on.getByText(text).first().waitFor();
    await on.evaluate(() => Promise.allSettled(document.getAnimations().map(({ finished }) => finished)));
    expect(await flaws(on)).toEqual([]);
  };
  await page.getByRole('link', { name: 'Settings' }).click();
  await page.getByRole('link', { name: 'Permission rules' }).click();
  await button(page, 'Add a rule').click();
  await page.getByLabel('Rule', { exact: true }).fill('bash');
  await button(page, 'Add').click();
  await shows('with its capitals');
  await page.getByLabel('Rule', { exact: true }).fill('Bash');
  await page.getByRole('radio', { name: /^Allow/ }).check();
  await button(page, 'Add').click();
  await shows('almost any command');
  expect(saved()).toBe(false);
  await button(page, 'Add anyway').click();
  await button(page, 'Remove Bash').click();
  expect(saved().allow).toEqual(['Bash']);
  await button(page, 'Remove').click();
  await page.getByRole('button', { name: 'Default mode' }).click();
  await page.getByRole('radio', { name: /^Plan/ }).check();
  await button(page, 'Save').click();
  await page.getByRole('button', { name: 'Ask before dangerous' }).click();
  await shows('Bash(git push *)');
  await page.getByRole('button', { name: /^Add \d+ rules/ }).click();
  await shows('These rules are in place');
  expect(saved()).toEqual({ allow: [], defaultMode: 'plan', ask: GUARDS.flatMap(({ rules }) => rules) });
  await page.goto(`${box.url}/#/sessions/${session.id}`);
  await page.getByRole('button', { name: /menu/i }).click();
  await page.getByRole('link', { name: 'Rules' }).click();
  await page.getByRole('button', { name: /^Project/ }).click();
  await shows('This file is left alone');
  expect(page.problems).toEqual([]);

  for (const [role, url, fix] of [
    ['approve', box.url, 'farhand devices grant'],
    ['control', lanUrl(box), 'controlOnLan'],
  ]) {
    const refused = await pairedPage(box, { browser, role, url });
    await refused.goto(`${url}/#/settings/rules`);
    await shows(fix, refused);
  }
});
