import { appendFileSync, existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openAuditLog } from '../../src/storage/audit-file.ts';
import { linesBackward, linesForward } from '../../src/system/lines.ts';
import { appendLog, olderLog } from '../../src/system/log-file.ts';
import { Tail } from '../../src/system/tail.ts';
import { scratchFolder } from '../support/scratch-folder.js';

const texts = (lines) => [...lines].map(({ bytes }) => bytes.toString());
const line = fc.tuple(fc.constantFrom('a', 'é', '🙂'), fc.constantFrom(0, 1, 50, 32_767, 65_535, 65_536, 70_000));

test('lines read the same in both directions, whatever their lengths', () => {
  const path = join(scratchFolder(), 'file');
  fc.assert(
    fc.property(fc.array(line, { maxLength: 6 }), fc.constantFrom('', 'torn'), (shapes, torn) => {
      const lines = shapes.map(([character, times]) => character.repeat(times));
      writeFileSync(path, lines.map((text) => `${text}\n`).join('') + torn);
      expect(texts(linesForward(path, 0))).toEqual(lines);
      expect(texts(linesBackward(path)).reverse()).toEqual(lines);
      const last = [...linesForward(path, 0)].at(-1);
      expect(texts(linesBackward(path, last?.start)).reverse()).toEqual(lines.slice(0, -1));
    }),
  );
});

test('a tail waits for a half-written character, and starts over on a truncated file', () => {
  const path = join(scratchFolder(), 'file');
  const seen = [];
  const tail = new Tail(path, (lines) => seen.push(...texts(lines)));
  const bytes = Buffer.from('one\ncafé\n');
  for (const piece of [bytes.subarray(0, 8), bytes.subarray(8)]) {
    tail.poll();
    appendFileSync(path, piece);
  }
  tail.poll();
  writeFileSync(path, 'new\n');
  tail.poll();
  tail.close();
  expect(seen).toEqual(['one', 'café', 'new']);
});

test('a torn audit line costs only itself', () => {
  const path = join(scratchFolder(), 'audit.jsonl');
  const audit = openAuditLog(path, console);
  const entry = (action) => ({ type: 'action', action, at: 1, by: { id: 'a', name: 'A' } });
  audit.append(entry('first'));
  appendFileSync(path, '{"version":1,"ty');
  audit.append(entry('second'));
  expect([...audit.newestFirst()]).toEqual([entry('second'), entry('first')]);
});

test('the log rotates', () => {
  const path = join(scratchFolder(), 'logs', 'farhand.log');
  for (let entry = 0; entry < 700; entry++) appendLog(path, 'info', 'x'.repeat(4000));
  expect(existsSync(olderLog(path))).toBe(true);
  expect(statSync(path).size).toBeLessThan(1_100_000);
});
