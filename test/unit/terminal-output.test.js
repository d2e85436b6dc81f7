import fc from 'fast-check';
import { expect, test } from 'vitest';
import { OutputFilter } from '../../src/terminal/output-filter.ts';
import { fenced, lastOutput, withHeld } from '../../web/terminal/keys.ts';

const escaped = (list) => list.map((text) => text.replaceAll('^', '\x1b'));
const QUERIES = escaped([
  '^[c',
  '^[>0c',
  '^[6n',
  '^[?6n',
  '^[>q',
  '^[?u',
  '^[?2026$p',
  '^[18t',
  '^]11;?\x07',
  '^]52;c;?^\\',
  '^P+q544e^\\',
]);
const KEPT = escaped([
  'é日本😀',
  'c\r\n',
  '^[1;31m',
  '^[2J',
  '^[u',
  '^(B',
  '^]0;why?\x07',
  '^]8;;http://a^\\',
  '^[22;0t',
  '^[?2004h',
  '^[>1u',
  '^[5 q',
]);

test('queries are taken out and all else is kept, however the output is cut', () => {
  const pieces = fc.array(fc.constantFrom(...QUERIES, ...KEPT));
  fc.assert(
    fc.property(pieces, fc.infiniteStream(fc.integer({ min: 1, max: 9 })), (sent, cuts) => {
      const [filter, whole] = [new OutputFilter(), new OutputFilter()];
      let [bytes, passed] = [Buffer.from(sent.join('')), ''];
      whole.push(bytes);
      while (bytes.length) {
        const length = cuts.next().value;
        passed += filter.push(bytes.subarray(0, length));
        bytes = bytes.subarray(length);
      }
      expect(passed).toBe(sent.filter((piece) => KEPT.includes(piece)).join(''));
      expect(filter.modes).toEqual(whole.modes);
    }),
  );
});

test('only the modes that are still set are kept for a later viewer', () => {
  const filter = new OutputFilter();
  filter.push(escaped(['^[?1000;1006h^[?25l^[>1u^[>4;2m^[?1000l^[<u'])[0]);
  expect(Object.values(filter.modes)).toEqual(escaped(['^[?1006h', '^[?25l', '^[>4;2m']));
});

test('held keys, and the last output as a block', () => {
  expect(withHeld('c', { ctrl: true })).toBe('\x03');
  expect(withHeld(' ', { ctrl: true, alt: true })).toBe('\x1b\0');
  expect(withHeld('\x1bOD', { ctrl: true })).toBe('\x1b[1;5D');
  expect(lastOutput(['$ ls', 'a', '$ make', 'failed', '$', '$'])).toBe('$ make\nfailed');
  expect(lastOutput(['$ make', 'still going'])).toBe('$ make\nstill going');
  expect(lastOutput(['$ seq', ...Array(300).fill('n'), '$']).split('\n', 2)).toEqual(['$ seq', '[101 lines left out]']);
  expect(fenced('a ```` b')).toBe('`````\na ```` b\n`````');
});
