import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, symlinkSync, utimesSync } from 'node:fs';
import { request } from 'node:http';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { UPLOAD_BYTES } from '../../src/protocol/files.ts';
import { safeName } from '../../src/storage/uploads.ts';
import { playedSession } from '../support/hook-caller.js';
import { sandbox, started } from '../support/sandbox.js';

const query = (fields) => `?${new URLSearchParams(fields)}`;

test('any name becomes one short, plain path segment', () => {
  const piece = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('..', '/', '\\', '.', '𠀀'.repeat(70)));
  fc.assert(
    fc.property(fc.array(piece), (pieces) => {
      const name = safeName(pieces.join(''));
      expect(name).toMatch(/^[^.-][^/\\\s`"$\p{C}]*$/u);
      expect(Buffer.byteLength(name)).toBeLessThan(255);
    }),
  );
  expect(['Café menu.pdf', 'nul.txt', '..'].map(safeName)).toEqual(['Café_menu.pdf', '_nul.txt', 'file']);
});

test('uploads are private, limited, and leave nothing behind when they fail', async () => {
  const box = await started();
  const phone = await box.pair('control');
  const folder = join(box.data, 'uploads');
  const send = (name, bytes, from = phone) => from.call('POST', `/api/uploads${query({ name })}`, bytes);
  const begin = (headers) =>
    request(`${box.url}/api/uploads?name=big`, {
      method: 'POST',
      headers: { ...phone.headers, 'content-type': 'application/octet-stream', ...headers },
    }).on('error', () => {});

  const { file } = (await send('../../notes.json', '{ not json')).body;
  expect([file.path, readFileSync(file.path, 'utf8')]).toEqual([join(folder, file.id, 'notes.json'), '{ not json']);
  expect([file.path, dirname(file.path)].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
  expect((await send('a', 'a', await box.pair('approve'))).status).toBe(403);

  const announced = begin({ 'content-length': UPLOAD_BYTES + 1 });
  announced.flushHeaders();
  expect((await once(announced, 'response'))[0].statusCode).toBe(413);
  const unannounced = begin();
  unannounced.write(Buffer.alloc(UPLOAD_BYTES + 1));
  expect((await once(unannounced, 'response'))[0].statusCode).toBe(413);
  const broken = begin();
  broken.write('the start');
  await expect.poll(() => readdirSync(folder)).toHaveLength(2);
  for (const call of [announced, unannounced, broken]) call.destroy();
  await expect.poll(() => readdirSync(folder)).toEqual([file.id]);

  for (const size of [0, UPLOAD_BYTES]) expect((await send('edge', Buffer.alloc(size))).body.file.size).toBe(size);
  expect((await phone.call('DELETE', '/api/uploads/..%2Frun')).status).toBe(404);
  await phone.call('DELETE', `/api/uploads/${file.id}`);
  expect(existsSync(file.path)).toBe(false);
  expect(box.audit().filter(({ action }) => /^file\./.test(action))).toHaveLength(4);
});

test('old and half-written uploads are cleaned up', async () => {
  const box = await sandbox();
  box.write(box.configPath, '{"uploads":{"keepDays":2}}');
  const aged = (name, days) => {
    const folder = dirname(box.write(join(box.data, 'uploads', name, 'a.txt'), 'a'));
    const then = Date.now() / 1000 - days * 86_400;
    utimesSync(folder, then, then);
    return basename(folder);
  };
  const [recent] = [aged('a'.repeat(12), 1), aged('b'.repeat(12), 3), aged(`${'c'.repeat(12)}.part`, 0)];
  await box.farhand('start');
  await expect.poll(() => readdirSync(join(box.data, 'uploads'))).toEqual([recent]);
});

test('folders are listed, and only files inside the session’s folder are handed out', async () => {
  const box = await started();
  const phone = await box.pair('control');
  const played = playedSession(box);
  await played.tell('UserPromptSubmit', { prompt: 'go' });
  const odd = 'ré"su\nmé 日本.html';
  for (const name of ['.env', 'src/a.ts', '..dots', odd]) box.write(name, '<b>hi</b>');
  box.write('empty', '');
  for (let index = 0; index < 700; index++) box.write(`many/${index}.txt`, '');
  const outside = box.write(join(box.home, 'shop-next/private.txt'), 'private');
  symlinkSync(outside, join(box.cwd, 'link'));
  symlinkSync(dirname(outside), join(box.cwd, 'door'));
  symlinkSync('src/a.ts', join(box.cwd, 'alias'));
  execFileSync('mkfifo', [join(box.cwd, 'pipe')]);

  const list = (fields) => phone.get(`/api/folders${query({ path: '~/shop', ...fields })}`);
  const names = async (fields) => (await list(fields)).entries.map(({ name }) => name);
  expect(await names()).toEqual(['door', 'many', 'src', 'alias', 'empty', 'link', odd]);
  expect(await names({ foldersOnly: true })).toEqual(['door', 'many', 'src']);
  expect(await names({ hidden: true })).toContain('.env');
  const many = await list({ path: '~/shop/many' });
  expect([many.parent, many.more, many.entries.at(-1).name]).toEqual([box.cwd, 400, '299.txt']);
  expect(await names({ path: '~/shop/many', filter: '699.TXT' })).toEqual(['699.txt']);
  expect((await list({ path: '~/none' })).error.code).toBe('not-found');
  expect((await list({ path: '~/shop/empty' })).error.message).toContain('not a folder');

  const download = (path, from = phone) => from.call('GET', `/api/sessions/${played.id}/file${query({ path })}`);
  const { headers, body } = await download(odd);
  expect([body, headers['content-type']]).toEqual(['<b>hi</b>', 'application/octet-stream']);
  expect(headers['content-disposition']).toMatch(/^attachment; filename="[\w .]+"; filename\*=UTF-8''r%C3%A9%22su%0A/);
  for (const path of ['alias', '..dots', 'empty', join(box.cwd, '.env')])
    expect((await download(path)).status, path).toBe(200);
  for (const path of [outside, '../shop-next/private.txt', 'link', 'door/private.txt', 'pipe', 'src', 'a\0'])
    expect((await download(path)).status, path).toBe(400);
  expect((await download('empty', await box.pair('approve'))).status).toBe(403);

  const attach = (path) => phone.post(`/api/sessions/${played.id}/attachments`, { path });
  expect((await attach('~/shop-next/private.txt')).body.file.path).toBe(outside);
  for (const name of [odd, 'pipe']) expect((await attach(join(box.cwd, name))).status).toBe(400);
  const actions = box.audit().map(({ action }) => action);
  expect(actions).toEqual(expect.arrayContaining(['folder.list', 'file.download', 'file.attach']));
});
