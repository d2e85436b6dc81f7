import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { sandbox, started } from '../support/sandbox.js';
import { until } from '../support/until.js';

async function connected(notes, more) {
  const box = await sandbox();
  const root = `${box.home}/vault`;
  for (const [path, text] of Object.entries(notes)) box.write(`${root}/${path}`, text);
  await box.farhand('vault', 'connect', '../vault', ...(more ?? []));
  await box.farhand('start');
  const phone = await box.pair('control');
  const at = (path) => `/api/vault/note?${new URLSearchParams({ path })}`;
  return {
    box,
    root,
    phone,
    onDisk: (path) => readFileSync(`${root}/${path}`, 'utf8'),
    read: (path) => phone.call('GET', at(path)),
    trash: (path) => phone.call('DELETE', at(path)),
    save: (path, text, version) => phone.call('PUT', '/api/vault/note', { path, text, version }),
    list: (query) => phone.get(`/api/vault/notes?${new URLSearchParams(query)}`),
  };
}

test('an edit keeps the file’s form, and never replaces text that the phone has not seen', async () => {
  const { box, root, read, save, trash, onDisk } = await connected({
    'a.md': '\uFEFF---\r\nname: 1.10\r\n---\r\none\r\n',
    'old.md': Buffer.from('caf\xe9', 'latin1'),
    '.trash/a.md': 'deleted earlier',
  });
  chmodSync(`${root}/a.md`, 0o640);
  const { note } = (await read('a.md')).body;
  expect(note).toMatchObject({ name: '1.10', body: 'one\n' });
  const saved = (await save('a.md', 'one\ntwo\n', note.version)).body.note;
  expect([onDisk('a.md'), statSync(`${root}/a.md`).mode & 0o777]).toEqual(['\uFEFFone\r\ntwo\r\n', 0o640]);
  expect((await save('a.md', 'one\ntwo\n', note.version)).status).toBe(200);

  box.write(`${root}/a.md`, 'from Obsidian');
  expect((await save('a.md', 'three', saved.version)).status).toBe(409);
  expect((await save('a.md', 'three')).status).toBe(409);
  const old = (await read('old.md')).body.note;
  expect((await save('old.md', 'x', old.version)).body.error.message).toContain('not UTF-8');

  expect((await trash('a.md')).body).toEqual({ trashed: '.trash/a 2.md' });
  expect(['.trash/a.md', '.trash/a 2.md'].map(onDisk)).toEqual(['deleted earlier', 'from Obsidian']);
  expect((await save('a.md', 'three', saved.version)).status).toBe(404);
  expect((await save('New/Deep/b.md', 'b')).status).toBe(200);
  expect(box.audit().map(({ action }) => action)).toEqual(
    expect.arrayContaining(['vault.change', 'note.edit', 'note.delete', 'note.create']),
  );
});

test('a note with the longest name that a file can have is edited', async () => {
  const path = `${'記'.repeat(84)}.md`;
  const { read, save, onDisk } = await connected({ [path]: 'clipped' });
  await save(path, 'edited', (await read(path)).body.note.version);
  expect(onDisk(path)).toBe('edited');
});

test('nothing outside the vault or in a dot-folder is reached, and nothing without control', async () => {
  const { box, root, phone, read, save, trash, list } = await connected(
    { 'Memory/a.md': 'plain', '.obsidian/x.md': 'private', 'data.json': 'private' },
    ['--memory'],
  );
  const outside = box.write(`${box.home}/outside/x.md`, 'private');
  symlinkSync(outside, `${root}/Memory/link.md`);
  for (const name of ['door', '.trash']) symlinkSync(`${box.home}/outside`, `${root}/${name}`);
  const paths = [
    '../outside/x.md',
    outside,
    'Memory/link.md',
    'door/x.md',
    'door/new.md',
    '.obsidian/x.md',
    'data.json',
  ];
  for (const path of [...paths, 'a\\..\\b.md', 'a\0.md'])
    for (const call of [read(path), save(path, 'x'), save(path, 'x', 'v'), trash(path)])
      expect([path, (await call).status]).toEqual([path, 400]);
  expect((await trash('Memory/a.md')).status).toBe(400);
  expect(readdirSync(`${box.home}/outside`)).toEqual(['x.md']);
  expect(await list({})).toMatchObject({ folders: ['Memory'], notes: [] });
  expect((await list({ q: 'private' })).notes).toEqual([]);
  for (const folder of ['door', '..']) expect((await list({ folder })).error.code).toBe('invalid');
  expect(await box.farhand('vault', 'preview')).not.toContain('private');
  expect((await phone.call('PATCH', '/api/vault', { memoryFolder: '../outside' })).status).toBe(400);
  expect((await phone.call('PATCH', '/api/vault', { memoryFolder: 'door' })).body.problem).toContain('is a link');

  const approver = await box.pair('approve');
  for (const route of ['GET ', 'PATCH ', 'GET /notes', 'GET /note', 'PUT /note', 'DELETE /note']) {
    const [method, path] = route.split(' ');
    expect((await approver.call(method, `/api/vault${path}`)).status).toBe(403);
  }
});

test('search wants every word, in any case or accent form, and puts names first', async () => {
  const { box, root, list } = await connected({
    'a.md': 'A CAFE\u0301 (c++)',
    'Trips/Café.md': 'Lisbon',
    'b.md': 'tea',
  });
  const found = async (q) => (await list({ q })).notes.map(({ path }) => path);
  expect(await found('café')).toEqual(['Trips/Café.md', 'a.md']);
  expect(await found('(c++ café')).toEqual(['a.md']);
  box.write(`${root}/b.md`, 'coffee');
  expect(await box.farhand('vault', 'search', 'coffee')).toBe('b.md: coffee\n');
});

test('a compaction that no hook reported brings the notes back, and a missing vault holds no prompt', async () => {
  const { box, root, phone } = await connected({ 'Memory/a.md': '---\nname: [\n---\nUse pnpm' }, ['--memory']);
  const session = playedSession(box);
  session.log({ type: 'system' });
  await session.tell('SessionStart', { source: 'startup' });
  const prompt = async () => (await session.peek('UserPromptSubmit')).stdout;
  expect(await prompt()).toContain('Use pnpm');
  await until(() => existsSync(`${box.data}/briefings.json`));
  expect(await prompt()).toBe('');
  session.log({ type: 'system', subtype: 'compact_boundary' });
  expect(await until(prompt)).toContain('Use pnpm');

  renameSync(root, `${root}-moved`);
  expect(await prompt()).toBe('');
  expect((await phone.live()).messages[0].state.warnings).toMatchObject([{ id: 'vault' }]);
  expect(await box.cli('vault')).toMatchObject({ code: 1, stdout: expect.stringContaining('There is nothing at') });
  await box.farhand('vault', 'connect', `${root}-moved`);
  expect(await phone.get('/api/vault')).toMatchObject({ memory: false, reference: false });
});

test('without a vault the switches stay off, and a note from the phone is stored read-only', async () => {
  const box = await started();
  expect((await box.cli('vault', 'use', 'memory', 'on')).stderr).toContain('No vault is connected');
  expect((await box.cli('vault', 'connect', 'absent')).stderr).toContain('There is nothing at');
  const { file } = (await (await box.pair('control')).post('/api/uploads?name=Idea.md', '# Idea')).body;
  expect(statSync(file.path).mode & 0o777).toBe(0o400);
});
