import {
  appendFileSync,
  chmodSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { newRepository } from '../support/repository.js';
import { started } from '../support/sandbox.js';

async function story() {
  const box = await started();
  const session = playedSession(box);
  await session.tell('SessionStart', { source: 'startup' });
  const phone = await box.pair('watch');
  const url = `/api/sessions/${session.id}/changes`;
  const ask = (path, side = 'all', who = phone) =>
    who.call('GET', `${url}/diff?${new URLSearchParams({ path, side })}`);
  const diff = async (...args) => (await ask(...args)).body;
  const lines = async (...args) => (await diff(...args)).part?.hunks.flatMap((hunk) => hunk.lines);
  const files = async () => Object.fromEntries((await phone.get(url)).files.map((file) => [file.path, file]));
  return { box, phone, url, ask, diff, lines, files };
}

const numbered = (count) => Array.from({ length: count }, (_, index) => `line ${index}\n`).join('');

test('from no repository to every kind of change', async () => {
  const { box, phone, url, diff, lines, files } = await story();
  expect(await phone.get(url)).toEqual({ files: [], cut: false });
  const git = newRepository(box);
  const odd = ['-p', 'a b\t"c"\n.txt', ':(top)*', 'é/日本 [x].md', 'back\\slash'];
  for (const name of [...odd, 'both', 'gone', 'run.sh', 'forgotten']) box.write(name, `${name.length}\nold\n`);
  box.write('moved', numbered(20));
  box.write('logo.png', Buffer.from([0, 1]));
  git('add', '--all');
  expect(await phone.get(url)).not.toHaveProperty('commit');
  expect((await diff('both')).part).toMatchObject({ change: 'create', added: 2 });
  git.commitAll();

  for (const name of odd) box.write(name, `${name.length}\nnew\n`);
  box.write('both', '4\nstaged\n');
  git('add', 'both');
  box.write('both', '4\n--- on disk');
  git('mv', 'moved', 'new place');
  git('rm', '--cached', 'forgotten');
  appendFileSync(join(box.cwd, 'new place'), 'more\n');
  rmSync(join(box.cwd, 'gone'));
  chmodSync(join(box.cwd, 'run.sh'), 0o755);
  box.write('logo.png', Buffer.from([0, 2]));
  box.write('notes/new.txt', 'one\r\ndiff two\n');
  box.write('huge', numbered(200_000));
  box.write('huge staged', numbered(200_000));
  git('add', 'huge staged');

  expect(await phone.get(url)).toMatchObject({ root: box.cwd, branch: 'main' });
  expect(await files()).toMatchObject({
    both: { status: 'modified', staged: true, unstaged: true, added: 1, removed: 1 },
    gone: { status: 'deleted', staged: false, removed: 2 },
    'new place': { status: 'renamed', from: 'moved', added: 1, removed: 0 },
    'notes/new.txt': { status: 'untracked', staged: false },
    forgotten: { status: 'untracked', staged: true },
  });
  for (const name of odd) expect(await lines(name), name).toEqual([` ${name.length}`, '-old', '+new']);
  expect(await lines('both')).toEqual([' 4', '-old', '+--- on disk', '\\ No newline at end of file']);
  expect(await lines('both', 'staged')).toEqual([' 4', '-old', '+staged']);
  expect(await lines('both', 'unstaged')).toContain('-staged');
  expect((await diff('new place')).part).toMatchObject({ added: 1, removed: 0, hunks: [{ newStart: 18 }] });
  expect((await diff('gone')).part.change).toBe('delete');
  expect(await lines('notes/new.txt')).toEqual(['+one\r', '+diff two']);
  expect((await diff('logo.png')).note).toMatch(/binary/);
  expect((await diff('run.sh')).note).toMatch(/644 to 755/);
  for (const name of ['huge', 'huge staged']) {
    const { note, part } = await diff(name);
    expect(note).toMatch(/Only its start/);
    expect(part.added).toBeLessThan(110_000);
  }
  if (process.platform === 'linux') {
    writeFileSync(Buffer.from(`${box.cwd}/caf\xe9`, 'latin1'), 'x');
    expect((await diff('caf\uFFFD')).note).toMatch(/not UTF-8/);
  }

  git.commitAll();
  git('checkout', '-b', 'other');
  box.write('both', 'theirs\n');
  git.commitAll();
  git('checkout', 'main');
  box.write('both', 'ours\n');
  git.commitAll();
  expect(() => git('merge', 'other')).toThrow();
  expect((await files()).both.status).toBe('conflicted');
  expect(await lines('both')).toEqual(['+<<<<<<< HEAD', ' ours', '+=======', '+theirs', '+>>>>>>> other']);

  renameSync(box.cwd, `${box.cwd}-old`);
  expect((await phone.get(url)).error.message).toMatch(/is gone/);
});

test('only changed files inside the repository are shown, and secret ones only to control', async () => {
  const { box, ask, diff, lines, files } = await story();
  const git = newRepository(box);
  const outside = box.write(join(box.home, 'outside/file'), 'private\n');
  for (const name of ['clean', 'folder/file', 'thing', 'old.pem']) box.write(name, `${name}\n`);
  box.write('.gitignore', 'ignored\n');
  git.commitAll();
  box.write('ignored', 'private\n');
  box.write('.env', 'KEY=1\n');
  git('mv', 'old.pem', 'plain.txt');
  symlinkSync(outside, join(box.cwd, 'link'));
  rmSync(join(box.cwd, 'folder'), { recursive: true });
  symlinkSync(join(outside, '..'), join(box.cwd, 'folder'));
  git('rm', 'thing');
  box.write('thing/.env', 'private\n');
  box.write('thing/deep/.env', 'private\n');
  git('add', 'thing');
  git('config', 'core.worktree', box.home);

  for (const path of ['clean', 'ignored', '../outside/file', 'outside/file', outside, '.git/config', '*', ''])
    expect((await ask(path)).status, path).toBe(404);
  expect(await diff('link')).toEqual({ file: (await files()).link, note: `This is a symbolic link to ${outside}` });
  expect(await lines('folder/file')).toEqual(['-folder/file']);
  expect(await lines('thing')).toEqual(['-thing']);
  for (const path of ['.env', 'plain.txt']) expect((await ask(path)).status).toBe(403);
  expect(await lines('.env', 'all', await box.pair('control'))).toEqual(['+KEY=1']);
});

test('nothing in a repository’s config runs, and nothing is written', async () => {
  const { box, lines, files, ask } = await story();
  const marker = join(box.top, 'ran');
  const script = box.write(join(box.top, 'mark'), `#!/bin/sh\necho ran >> ${marker}\n`);
  chmodSync(script, 0o755);
  const git = newRepository(box);
  box.write('inner/a', 'old\n');
  const inner = newRepository(box, join(box.cwd, 'inner'));
  inner.commitAll();
  for (const name of ['a', 'b', 'c', 'touched', 'missing']) box.write(name, name === 'missing' ? 'lost\n' : 'old\n');
  git.commitAll();
  inner.commitAll();
  for (const name of ['a', 'b', 'c', 'inner/a', 'missing']) box.write(name, 'new\n');
  box.write('touched', 'old\n');
  box.write('.git/info/attributes', 'a filter=x=y.z diff=x\nb filter=long\nc diff=y\n');
  box.write('inner/.git/info/attributes', '* filter=inner\n');
  inner('config', 'filter.inner.clean', script);
  const blob = git('rev-parse', 'HEAD:missing').trim();
  rmSync(join(box.cwd, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  symlinkSync(script, join(box.cwd, '.git/hooks/post-index-change'));
  const runs = ['filter.x=y.z.clean', 'filter.long.process', 'diff.x.textconv', 'diff.y.command', 'diff.external'];
  for (const key of [...runs, 'core.fsmonitor', 'core.pager', 'remote.origin.uploadpack']) git('config', key, script);
  for (const key of ['filter.long.required', 'remote.origin.promisor']) git('config', key, 'true');
  git('config', 'remote.origin.url', box.top);
  git('config', 'remote.origin.partialclonefilter', 'blob:none');
  git('config', 'protocol.file.allow', 'always');
  const stamps = () =>
    ['', ...readdirSync(box.cwd, { recursive: true })].map((name) => [name, statSync(join(box.cwd, name)).mtimeMs]);
  const before = stamps();

  expect(Object.keys(await files())).toEqual(['a', 'b', 'c', 'inner', 'missing']);
  // What passes through a filter may be the plain text of an encrypted file.
  expect([(await ask('a')).status, (await ask('c')).status]).toEqual([403, 200]);
  const control = await box.pair('control');
  for (const name of ['a', 'b', 'c']) expect(await lines(name, 'all', control)).toEqual(['-old', '+new']);
  expect((await lines('inner'))[1]).toBe(`+Subproject commit ${inner('rev-parse', 'HEAD').trim()}`);
  expect((await ask('missing')).status).toBe(502);
  expect(box.has('../../ran')).toBe(false);
  expect(stamps()).toEqual(before);
  // Plain git does run them here.
  expect(() => git('diff')).toThrow();
  expect(box.has('../../ran')).toBe(true);
});
