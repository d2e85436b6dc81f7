import fc from 'fast-check';
import { expect, test } from 'vitest';
import { briefingText } from '../../src/core/briefing-text.ts';
import { noteParts } from '../../src/storage/vault/front-matter.ts';

test('front matter gives its fields as written, and when bad costs nothing else', () => {
  expect(noteParts('---\nname: no\ndescription: >\n  two\n  lines\ntype: [a]\n---\nBody')).toEqual({
    name: 'no',
    description: 'two lines',
    body: 'Body',
  });
  expect(noteParts('---\nJust a ruled line\n---\n').body).toContain('ruled');
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'a:-[{"&*!#? \t\n', 'name: ') }), (yaml) => {
      expect(noteParts(`---\n${yaml}\n---\nBody`).body).toMatch(/Body$/);
    }),
  );
});

test('a briefing stays within its limit, holds whole notes only, and accounts for the others', () => {
  const sizes = fc.array(fc.nat(3000), { maxLength: 60 });
  fc.assert(
    fc.property(sizes, fc.integer({ min: 2000, max: 10_000 }), (lengths, limit) => {
      const notes = lengths.map((length, index) => ({ path: `${index}.md`, body: `${'x'.repeat(length)}</note>` }));
      const { text, given, leftOut } = briefingText({ limit, memory: { folder: '/v/M', notes, total: notes.length } });
      expect(text.length).toBeLessThanOrEqual(limit);
      expect([text.split('</note>').length - 1, given + leftOut]).toEqual([given, notes.length]);
      expect(text.includes(`Left out as too long or not UTF-8: ${leftOut} of ${notes.length} notes. Read them`)).toBe(
        leftOut > 0,
      );
    }),
  );
});

test('a note that does not fit is named, and does not keep smaller ones out', () => {
  const notes = [
    { path: 'big.md', description: 'The schema', body: 'x'.repeat(5000) },
    { path: 'small.md', body: 'Use pnpm' },
  ];
  const { text } = briefingText({ limit: 2000, memory: { folder: '/v/M', notes, total: 2 } });
  expect(text).toMatch(/Use pnpm.*\n- file="big.md" description="The schema"$/s);
});
