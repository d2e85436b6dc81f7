import fc from 'fast-check';
import { expect, test } from 'vitest';
import { claudeHistory } from '../../src/agents/claude/history-format.ts';
import { claudeFormat } from '../../src/agents/claude/transcript-format.ts';
import { plainText } from '../../src/core/typing.ts';
import { Part } from '../../src/protocol/content.ts';
import { FarhandError } from '../../src/protocol/errors.ts';
import { oneLine, splitInvisible, visibleText } from '../../src/protocol/visible-text.ts';
import { checkHostAndOrigin, isTrusted } from '../../src/server/access.ts';
import { timeOf } from '../../src/storage/audit-file.ts';
import { FORMATS } from '../../src/storage/audit-formats.ts';
import { changeConfig, readConfig } from '../../src/storage/config-file.ts';
import { gitStatus } from '../../src/storage/git-status.ts';
import { parseJsonFile } from '../../src/system/json-file.ts';
import { decision } from '../support/audit-entries.js';
import { scratchFolder } from '../support/scratch-folder.js';

const RUNS = { numRuns: 1000 };
const INHERITED = ['constructor', '__proto__', 'toString'];
const textOf = (...pieces) =>
  fc
    .array(fc.oneof(fc.string({ unit: 'binary', maxLength: 3 }), fc.constantFrom(...pieces)))
    .map((all) => all.join(''));
/** Mostly the expected shape, and now and then any other. */
const mostly = (usual) => fc.oneof({ weight: 9, arbitrary: usual }, { weight: 1, arbitrary: fc.jsonValue() });
const oneOf = (...values) => mostly(fc.constantFrom(...values, ...INHERITED));
const fields = (shape) => mostly(fc.record(shape));
const list = (item) => mostly(fc.array(item, { maxLength: 3 }));

test('any transcript line yields well-formed rows, details and spending', () => {
  const text = mostly(textOf('<bash-input>', '</bash-input>', '<command-name>', '<task-notification>', '\n'));
  const todos = list(fields({ content: text, status: oneOf('pending', 'completed') }));
  const input = fields({ command: text, file_path: text, content: text, old_string: text, new_string: text, todos });
  const block = fields({
    type: oneOf('text', 'thinking', 'tool_use', 'tool_result'),
    name: oneOf('Bash', 'Edit', 'Write', 'TodoWrite', 'Read', 'mcp__a__b'),
    id: text,
    text,
    content: text,
    input,
  });
  const usage = fields({ input_tokens: mostly(fc.integer()), output_tokens: mostly(fc.double()) });
  const entry = fields({
    type: oneOf('user', 'assistant', 'assistant', 'system', 'attachment'),
    subtype: oneOf('local_command', 'turn_duration', 'compact_boundary'),
    timestamp: oneOf('2027-01-01T00:00:00Z'),
    cwd: text,
    content: text,
    message: fields({ id: text, model: oneOf('claude-opus-5-6'), content: fc.oneof(text, list(block)), usage }),
  });
  const format = claudeFormat(() => undefined);
  fc.assert(
    fc.property(entry, fc.option(fc.nat(200), { freq: 2 }), (value, cut) => {
      const whole = Buffer.from(JSON.stringify(value));
      for (const line of [whole, whole.subarray(0, cut ?? 0)]) {
        const { at, contents } = format.feed(line);
        expect(at).not.toBeNaN();
        for (const [index, content] of contents.entries()) {
          for (const { status } of content.todos ?? []) expect(['pending', 'active', 'done']).toContain(status);
          if (content.type === 'tool') expect(content.summary).toBeTypeOf('string');
          for (const part of format.detail(line, index).parts) Part.parse(part);
        }
        for (const count of Object.values(claudeHistory.digest(line, {})?.spend?.tokens ?? {}))
          expect(count >= 0 && count < Infinity).toBe(true);
      }
    }),
    RUNS,
  );
});

test('git’s status is read back whatever the paths hold', async () => {
  const path = textOf(' ', '\n', '# ', '? ', '2 ').filter((name) => name && !name.includes('\0'));
  const hashes = '100644 100644 100644 abc abc';
  const records = {
    modified: (name) => `1 .M N... ${hashes} ${name}\0`,
    renamed: (name, from) => `2 R. N... ${hashes} R100 ${name}\0${from}\0`,
    conflicted: (name) => `u UU N... 100644 ${hashes} abc ${name}\0`,
    untracked: (name) => `? ${name}\0`,
  };
  const file = fc.record({ path, from: path, status: fc.constantFrom(...Object.keys(records)) });
  await fc.assert(
    fc.asyncProperty(fc.uniqueArray(file, { selector: (each) => each.path }), fc.nat(300), async (files, cutAt) => {
      const text = files.map((each) => records[each.status](each.path, each.from)).join('');
      const expected = files.map((each) => ({ ...each, from: each.status === 'renamed' ? each.from : undefined }));
      const read = async (part) => (await gitStatus({ root: '/shop', git: async () => ({ text: part }) })).files;
      expect(await read(text)).toMatchObject(expected);
      const some = await read(text.slice(0, cutAt));
      expect(some).toMatchObject(expected.slice(0, some.length));
    }),
  );
});

test('a JSON file is read as JSON.parse reads it, or refused with a place that is in it', () => {
  const spoiled = fc
    .tuple(fc.json(), fc.nat(40), textOf(',', '//', '"', '\r\n', '}', '['))
    .map(([json, at, more]) => json.slice(0, at) + more + json.slice(at));
  fc.assert(
    fc.property(spoiled, (text) => {
      let value;
      try {
        value = parseJsonFile('a.json', text);
      } catch (error) {
        const [, line, column] = error.message.match(/^a\.json is not valid JSON \(.* at line (\d+), column (\d+)\)/);
        expect(text.split('\n')[line - 1].length + 1).toBeGreaterThanOrEqual(Number(column));
        expect(() => JSON.parse(text)).toThrow();
        return;
      }
      expect(value).toEqual(JSON.parse(text));
    }),
    RUNS,
  );
  expect(() => parseJsonFile('a.json', '['.repeat(100_000))).toThrow('a.json is not valid JSON');
});

test('any change of any dotted key is refused clearly, or leaves a config that can be read', async () => {
  const path = `${scratchFolder()}/config.json`;
  const step = fc.constantFrom(
    'alerts',
    'delay',
    'prices',
    'input',
    'allowedHosts',
    'away',
    'version',
    '0',
    '',
    ...INHERITED,
  );
  const key = fc.array(step, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('.'));
  const value = fc.oneof(fc.nat(3), fc.boolean(), fc.constant(undefined), fc.jsonValue({ maxDepth: 1 }));
  await fc.assert(
    fc.asyncProperty(key, value, async (name, wanted) => {
      await changeConfig(path, { [name]: wanted }).catch((error) => expect(error).toBeInstanceOf(FarhandError));
      expect(readConfig(path).port).toBe(4271);
      expect(Object.keys(Object.prototype)).toEqual([]);
    }),
    { numRuns: 400 },
  );
});

test('no spelling of Host or Origin passes for Farhand’s own', () => {
  const spelling = textOf('localhost', '127.0.0.1', '[::1]', '@', ':', '.', '/', '#', '\\', '%2e', '4271');
  fc.assert(
    fc.property(spelling, spelling, (before, after) => {
      const socket = { remoteAddress: '127.0.0.1' };
      const check = (headers) => () => checkHostAndOrigin({ headers, socket }, () => ['desk.test']);
      // As a browser would send them from a page on another name.
      const page = `http://${before}.other.test${after}`;
      const { host = 'other.test', origin = 'null' } =
        URL.canParse(page) && page.includes('other') ? new URL(page) : {};
      if (host.includes('other.test')) {
        expect(check({ host })).toThrow(FarhandError);
        expect(check({ host: 'desk.test', origin })).toThrow(FarhandError);
        expect(isTrusted({ headers: { host }, socket }, [])).toBe(false);
      }
      expect(check({ host: before, origin: `null${after}` })).toThrow(FarhandError);
    }),
    RUNS,
  );
});

test('any text can be shown, cut and typed with nothing in it that a terminal acts on', () => {
  const text = textOf('\x1b[201~', '\r\n', '\r', '\u202e', '\x9b', '\ud800', ' ', '\t', '😀');
  const control = /(?![\t\n])\p{Cc}/u;
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 9 }), (said, length) => {
      const restore = (piece, index) => (index % 2 ? String.fromCodePoint(Number(`0x${piece.slice(2)}`)) : piece);
      expect(splitInvisible(said).map(restore).join('')).toBe(said);
      expect(visibleText(said)).not.toMatch(/(?![\t\n])\p{C}/u);
      expect(plainText(said)).not.toMatch(control);
      expect(oneLine(said, length)).toMatch(new RegExp(`^[^\\r\\n]{0,${length}}$`, 'u'));
    }),
    RUNS,
  );
});

test('any text stays one inert cell of an export, and cannot pass for an entry’s time', () => {
  const text = textOf('"', ',', '\r\n', '=', '+', '@', '\t', ' ', '"at":1,', '\\');
  fc.assert(
    fc.property(text, text, (summary, name) => {
      const entry = decision(1_800_000_000_000, { summary, by: { id: 'a', name } });
      const row = FORMATS.csv.line(entry);
      expect(row).toMatch(/^[^",]+(,("([^"]|"")*")?){13}\r\n$/);
      for (const [, cell] of row.matchAll(/"((?:[^"]|"")*)"/g)) expect(cell).not.toMatch(/^\s*[=+\-@]/);
      expect(timeOf({ bytes: Buffer.from(FORMATS.jsonl.line(entry)) })).toBe(entry.at);
    }),
    RUNS,
  );
});
