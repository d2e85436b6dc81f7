import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guestName } from '../../src/system/guest-bytes.ts';
import { editGuestJson, readGuestJson } from '../../src/system/guest-file.ts';
import { editJson } from '../../src/system/json-edit.ts';
import { scratchFolder } from '../support/scratch-folder.js';

const ADD = { path: ['b'], value: [1] };

function guest(content) {
  const root = scratchFolder();
  const folder = join(root, 'guest');
  const path = join(folder, 'settings.json');
  const backups = join(root, 'backups');
  fs.mkdirSync(folder);
  if (content !== undefined) fs.writeFileSync(path, content);
  const edit = (...edits) => editGuestJson(path, backups, () => edits);
  return { root, folder, path, backups, edit, read: () => fs.readFileSync(path, 'utf8') };
}

test.each([
  ['spaces', '{\n    "a": [1,2]\n}\n', '{\n    "a": [1,2],\n    "b": [\n        1\n    ]\n}\n'],
  ['tabs, CRLF and a BOM', '\uFEFF{\r\n\t"é" : 1.0\r\n}', '\uFEFF{\r\n\t"é" : 1.0,\r\n\t"b": [\r\n\t\t1\r\n\t]\r\n}'],
  ['one line', '{"a":"\\u00e9"}', '{"a":"\\u00e9","b":[1]}'],
  ['nothing in it', '', '{\n  "b": [\n    1\n  ]\n}\n'],
  ['duplicate keys', '{"b":1,"b":2}', '{"b":1,"b":[1]}'],
])('a file with %s keeps its form', async (_name, before, after) => {
  const file = guest(before);
  expect(await file.edit(ADD)).toBe(true);
  expect(file.read()).toBe(after);
  expect(readGuestJson(file.path).b).toEqual([1]);
  expect(fs.readdirSync(file.folder)).toEqual(['settings.json']);
});

test('removing a key does not uncover its duplicate', () => {
  expect(editJson('{"b":1,"a":0,"b":2}', { path: ['b'], value: undefined })).toBe('{"a":0}');
});

test('list edits agree with splice, and a removal undoes an insertion byte for byte', () => {
  const lists = fc.array(fc.jsonValue({ maxDepth: 2 }), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(lists, fc.nat(), fc.constantFrom('', '  ', '\t'), (list, number, indent) => {
      const text = JSON.stringify({ list }, null, indent);
      const path = ['list', number % (list.length + 1)];
      const added = editJson(text, { path, value: { new: true }, insert: true });
      expect(added).toBe(JSON.stringify({ list: list.toSpliced(path[1], 0, { new: true }) }, null, indent));
      expect(editJson(added, { path, value: undefined })).toBe(text);
    }),
  );
});

test.each([
  ['{\n  // why\n  "a": 1\n}', 'comment at line 2, column 3'],
  ['{\r\n  "a": 1,\r\n}', 'trailing comma at line 2, column 9'],
  ['\uFEFF{"a" 1}', 'colon expected at line 1, column 6'],
  [Buffer.from('{\n"a": "é"}', 'latin1'), 'not saved as UTF-8 (unreadable character at line 2, column 7'],
  [Buffer.from('\uFEFF{}', 'utf16le'), 'not saved as UTF-8'],
  [Buffer.from('{}', 'utf16le'), 'not saved as UTF-8'],
  ['\n []', 'an object expected at line 2, column 2'],
  ['{"b": 5}', '"b" should be a list at line 1, column 7'],
  ['['.repeat(100_000), 'more than 64 levels'],
  [' '.repeat(5 * 2 ** 20), 'larger than 4 MB'],
])('bad file %# is left alone, with the reason', async (content, reason) => {
  const file = guest(content);
  await expect(file.edit({ path: ['b', -1], value: 1 })).rejects.toThrow(reason);
  expect(fs.readFileSync(file.path).equals(Buffer.from(content))).toBe(true);
});

test('an edit that changes nothing writes nothing', async () => {
  const file = guest('{"b": [ 1 ]}');
  const { ino } = fs.statSync(file.path);
  expect(await file.edit(ADD, { path: ['c'], value: undefined })).toBe(false);
  expect(fs.statSync(file.path).ino).toBe(ino);
  expect(fs.readdirSync(file.backups)).toEqual([]);
});

test('a link stays a link, also a dangling one, and its target keeps mode and owner', async () => {
  const file = guest();
  const target = join(file.root, 'dot files', 'real.json');
  fs.symlinkSync(join('..', 'dot files', 'real.json'), file.path);
  await file.edit(ADD);
  if (process.getuid() === 0) fs.chownSync(target, 1234, 1234);
  fs.chmodSync(target, 0o666);
  const { mode, uid, gid } = fs.statSync(target);
  await file.edit({ path: ['c'], value: 2 });
  expect(fs.lstatSync(file.path).isSymbolicLink()).toBe(true);
  expect(fs.statSync(target)).toMatchObject({ mode, uid, gid });
  expect(readGuestJson(target)).toEqual({ b: [1], c: 2 });
});

test('a read-only file, a folder and a loop of links are refused', async () => {
  const file = guest('{}');
  fs.chmodSync(file.path, 0o444);
  await expect(file.edit(ADD)).rejects.toThrow('is read-only');
  expect(() => readGuestJson(file.folder)).toThrow('not a regular file');
  const loop = guest();
  fs.symlinkSync('settings.json', loop.path);
  await expect(loop.edit(ADD)).rejects.toMatchObject({ code: 'file' });
});

test('what another program writes meanwhile is kept', async () => {
  const file = guest('{"n":0}');
  const interfere = (times) => (value) => {
    if (value.n < times) fs.writeFileSync(file.path, JSON.stringify({ n: value.n + 1 }));
    return [{ path: ['seen'], value: [value.n, times] }];
  };
  await editGuestJson(file.path, file.backups, interfere(2));
  expect(file.read()).toBe('{"n":2,"seen":[2,2]}');
  await expect(editGuestJson(file.path, file.backups, interfere(99))).rejects.toThrow('keeps being changed');
  expect(fs.readdirSync(file.folder)).toEqual(['settings.json']);
});

test('parallel edits all land; backups are private, bounded and include the first', async () => {
  const file = guest('{"n":0}');
  const count = () => editGuestJson(file.path, file.backups, ({ n }) => [{ path: ['n'], value: n + 1 }]);
  await Promise.all(Array.from({ length: 14 }, count));
  expect(file.read()).toBe('{"n":14}');
  const folder = join(file.backups, guestName(file.path));
  const copies = fs.readdirSync(folder).map((name) => join(folder, name));
  expect(copies.map((copy) => readGuestJson(copy).n)).toEqual([0, 5, 6, 7, 8, 9, 10, 11, 12, 13]);
  expect(copies.map((copy) => fs.statSync(copy).mode & 0o777)).toEqual(Array(10).fill(0o600));
});
