import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openAuditLog, recordAtDesk } from '../../src/storage/audit-file.ts';
import { prune } from '../../src/storage/audit-retention.ts';
import { decision, jsonLines } from '../support/audit-entries.js';
import { scratchFolder } from '../support/scratch-folder.js';

test('retention drops only old entries, while others keep arriving', async () => {
  const path = join(scratchFolder(), 'audit.jsonl');
  const old = Array.from({ length: 10_000 }, (_, index) => decision(index));
  const future = decision(Date.now() * 2, { sessionId: 'b' });
  writeFileSync(path, `${jsonLines([future])}{"torn\n${jsonLines(old)}`);
  const audit = openAuditLog(path, console);
  await audit.index.warm();
  let dropped;
  const pruning = prune(path, 4000).then((count) => {
    dropped = count;
  });
  const desk = recordAtDesk(path, 'away.on', '');
  let next = old.length;
  for (; dropped === undefined; await setImmediate()) audit.append(decision(next++));
  await Promise.all([pruning, desk]);

  expect(dropped).toBe(4000);
  const times = [...audit.newestFirst('session-a')].map(({ at }) => at).reverse();
  expect(times).toEqual(Array.from({ length: next - 4000 }, (_, index) => 4000 + index));
  expect(readFileSync(path, 'utf8')).toMatch(/"sessionId":"b".*\{"torn\n.*away\.on/s);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(await prune(path, 4000)).toBe(0);
});

test('a session’s entries are found wherever they lie, whoever appended them', () => {
  const folder = scratchFolder();
  const step = fc.tuple(fc.constantFrom('one', 'two', 'three'), fc.constantFrom(0, 20_000, 140_000), fc.boolean());
  let run = 0;
  const property = fc.property(fc.array(step, { maxLength: 20 }), (steps) => {
    const audit = openAuditLog(join(folder, String(run++)), console);
    for (const [at, [sessionId, size, look]] of steps.entries()) {
      appendFileSync(audit.path, jsonLines([decision(at, { sessionId, detail: 'x'.repeat(size) })]));
      const expected = steps.flatMap(([id], index) => (id === sessionId && index <= at ? [index] : []));
      if (look) expect([...audit.newestFirst(sessionId)].map((entry) => entry.at)).toEqual(expected.reverse());
    }
  });
  fc.assert(property, { numRuns: 30 });
});
