import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { started } from '../support/sandbox.js';

const LOCAL = '.claude/settings.local.json';
const allow = (...rules) => rules.map((rule) => ({ list: 'allow', rule }));

async function project(box, phone, cwd = box.cwd) {
  const session = playedSession(box, { cwd });
  await session.tell('SessionStart');
  await phone.session(({ id }) => id === session.id);
  const path = `/api/rules?session=${session.id}`;
  const edit = (body, by = phone) => by.call('PATCH', path, { scope: 'local', ...body });
  return { session, edit, view: () => phone.get(path) };
}

async function setUp() {
  const box = await started();
  const phone = await box.pair('control');
  return { box, phone, ...(await project(box, phone)) };
}

test('edits from two phones at once lose nothing, keep the file’s style, and are audited', async () => {
  const { box, edit, view } = await setUp();
  const other = await box.pair('control', 'Tablet');
  const styled =
    '\uFEFF{\r\n\t"model": "é",\r\n\t"permissions": {\r\n\t\t"allow": [\r\n\t\t\t"Read(a)"\r\n\t\t]\r\n\t}\r\n}';
  box.write(LOCAL, styled);
  const rules = Array.from({ length: 12 }, (_, index) => `Bash(make t${index})`);
  await Promise.all(rules.flatMap((rule) => [edit({ add: allow(rule) }), edit({ add: allow(rule) }, other)]));
  expect((await view()).files[0].rules.map(({ rule }) => rule).sort()).toEqual([...rules, 'Read(a)'].sort());
  box.write(LOCAL, box.read(LOCAL).replace('Read(a)', 'Read(desk)'));
  await Promise.all(rules.map((rule, index) => edit({ remove: allow(rule) }, index % 2 ? other : undefined)));
  expect(box.read(LOCAL)).toBe(styled.replace('Read(a)', 'Read(desk)'));
  const logged = (action) => box.audit().filter((entry) => entry.action === action);
  expect([logged('rules.add').length, logged('rules.remove').length]).toEqual([12, 12]);
});

test('bad, risky and unauthorised edits change nothing', async () => {
  const { box, edit } = await setUp();
  const before = readFileSync(box.settingsPath, 'utf8');
  const bypass = { scope: 'user', mode: 'bypassPermissions' };
  const approver = await box.pair();
  const replies = await Promise.all([
    edit({ add: allow('Bash(make)', 'Read(a*b)') }),
    edit({ ...bypass, scope: 'local', confirmed: true }),
    edit({ add: allow('Bash') }),
    edit(bypass),
    edit({ mode: 'plan' }, approver),
    approver.call('GET', '/api/rules'),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 409, 409, 403, 403]);
  expect([box.has('.claude'), readFileSync(box.settingsPath, 'utf8')]).toEqual([false, before]);
  expect((await edit({ ...bypass, confirmed: true })).body.files.at(-1).mode).toBe('bypassPermissions');
  expect((await edit({ scope: 'user', mode: null })).body.files.at(-1).mode).toBeUndefined();
});

test('broken files and links are reported and left alone', async () => {
  const { box, edit, view } = await setUp();
  async function refused(cause) {
    expect((await view()).files[0]).toMatchObject({ problem: expect.stringContaining(cause), rules: [] });
    expect((await edit({ add: allow('Bash(make)') })).body.error.message).toContain(cause);
  }
  for (const [content, cause] of [
    ['{\n"permissions": {,}}', 'line 2'],
    ['{"permissions": {"allow": "Bash"}}', 'permissions.allow'],
  ]) {
    box.write(LOCAL, content);
    await refused(cause);
    expect(box.read(LOCAL)).toBe(content);
  }
  const elsewhere = box.write(join(box.home, 'other/settings.local.json'), '{}');
  rmSync(join(box.cwd, LOCAL));
  symlinkSync(elsewhere, join(box.cwd, LOCAL));
  await refused('not followed');
  rmSync(join(box.cwd, '.claude'), { recursive: true });
  symlinkSync(join(box.home, 'other'), join(box.cwd, '.claude'));
  await refused('not followed');
  rmSync(join(box.cwd, '.claude'));
  box.write(LOCAL, '{}');
  symlinkSync(elsewhere, join(box.cwd, `${LOCAL}.farhand-${box.pid()}`));
  expect((await edit({ add: allow('Bash(make)') })).status).toBe(200);
  expect(readFileSync(elsewhere, 'utf8')).toBe('{}');
});

test('a worktree also has the main checkout’s file, and new private files stay out of git', async () => {
  const { box, phone, view } = await setUp();
  const git = (...args) => execFileSync('git', args, { cwd: box.cwd, env: box.env, encoding: 'utf8', stdio: 'pipe' });
  git('init');
  git('-c', 'user.name=Test', '-c', 'user.email=test@example.test', 'commit', '--allow-empty', '-m', 'Start');
  git('worktree', 'add', '../café tree', '-b', 'tree');
  expect((await view()).files.map(({ scope }) => scope)).toEqual(['local', 'project', 'user']);
  const tree = await project(box, phone, join(box.home, 'café tree'));
  for (const scope of ['local', 'repository', 'project']) await tree.edit({ scope, add: allow(`Bash(make ${scope})`) });
  expect(box.read(LOCAL)).toContain('make repository');
  expect(box.read(`../café tree/${LOCAL}`)).toContain('make local');
  expect([git('status', '-su'), git('-C', '../café tree', 'status', '-su')]).toEqual([
    '',
    '?? .claude/settings.json\n',
  ]);
});

test('repeated approvals become narrow suggestions, until dismissed or covered', async () => {
  const { box, phone, session, edit, view } = await setUp();
  async function answer(command, ruleContent, action = 'allow') {
    const rules = [{ toolName: 'Bash', ruleContent }];
    const offer = { type: 'addRules', behavior: 'allow', destination: 'localSettings', rules };
    session.ask('Bash', { command }, { permission_suggestions: ruleContent ? [offer] : [] });
    await phone.decide(await phone.card(), { action });
  }
  await answer('make docs && make clean', undefined, 'deny');
  for (const round of [1, 2, 3]) {
    expect((await view()).suggestions).toEqual([]);
    await answer(`npm test -- ${round}`, 'npm test:*');
    await answer('python3 check.py', 'python3 *');
    await answer('make clean', 'make clean *');
    await answer('git push', 'git push *');
    await answer('cargo build && rm -rf /srv/x', 'cargo build *');
    await answer('gh api --token hunter2hunter2', 'gh api *');
  }
  await box.crash();
  await box.farhand('start');
  await session.tell('SessionStart');
  const { suggestions } = await view();
  expect(suggestions).toMatchObject([{ rule: 'Bash(npm test *)', approvals: 3 }, { rule: 'Bash(python3 check.py)' }]);
  expect(readFileSync(join(box.data, 'habits.json'), 'utf8')).not.toMatch(/hunter2|make/);
  await phone.call('DELETE', `/api/rules/suggestions/${suggestions[1].id}`);
  await answer('python3 check.py', 'python3 *');
  expect((await edit({ scope: 'user', add: allow('Bash(npm test:*)') })).body.suggestions).toEqual([]);
});
