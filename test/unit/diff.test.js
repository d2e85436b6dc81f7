import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffPart } from '../../src/core/diff.ts';

function apply(before, { hunks }) {
  const count = (lines, signs) => lines.filter((line) => signs.includes(line[0])).length;
  const sized = hunks.map((hunk) => ({
    ...hunk,
    oldLines: count(hunk.lines, ' -'),
    newLines: count(hunk.lines, ' +'),
  }));
  return applyPatch(before, { hunks: sized }, { autoConvertLineEndings: false });
}
const numbered = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index + 1}\n`).join('');

test('one change in a long file has its true line numbers and context', () => {
  const before = numbered(100_000, 'line');
  const { hunks, added, removed } = diffPart('a', before, before.replace('line 500\n', 'new\n'));
  expect([added, removed]).toEqual([1, 1]);
  expect(hunks).toEqual([
    {
      oldStart: 497,
      newStart: 497,
      lines: [' line 497', ' line 498', ' line 499', '-line 500', '+new', ' line 501', ' line 502', ' line 503'],
    },
  ]);
});

test('wholly different files are shown whole', () => {
  const [before, after] = [numbered(20_000, 'old'), numbered(20_000, 'new')];
  const part = diffPart('a', before, after);
  expect([part.added, part.removed]).toEqual([20_000, 20_000]);
  expect(apply(before, part)).toBe(after);
});

test('a new file, a changed line ending and a missing final newline all show', () => {
  expect(diffPart('a', undefined, 'x')).toMatchObject({
    change: 'create',
    hunks: [{ lines: ['+x', '\\ No newline at end of file'] }],
  });
  expect(diffPart('a', 'x\r\n', 'x\n').hunks[0].lines).toEqual(['-x\r', '+x']);
});

test('applying the hunks to the old text gives the new', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'a\n', 'b\n', '\n', 'c\r\n', '-', 'é'), { maxLength: 20, size: 'max' })
    .map((lines) => lines.join(''));
  fc.assert(
    fc.property(text, text, text, text, (head, old, next, tail) => {
      const [before, after] = [head + old + tail, head + next + tail];
      expect(apply(before, diffPart('a', before, after))).toBe(after);
    }),
    { numRuns: 1000 },
  );
});
