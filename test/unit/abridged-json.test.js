import fc from 'fast-check';
import { expect, test } from 'vitest';
import { abridged } from '../../src/system/abridged-json.ts';

const text = fc.string({ unit: fc.constantFrom('a', 'u', '"', '\\', '\n', '\x1b', 'é', '🙂'), maxLength: 40 });

test('abridged JSON still parses, with short strings whole and the start of long ones', () => {
  fc.assert(
    fc.property(fc.array(text), fc.integer({ min: 6, max: 60 }), (texts, most) => {
      const brief = JSON.parse(abridged(Buffer.from(JSON.stringify({ texts, after: 1 })), most));
      expect([brief.after, brief.texts.length]).toEqual([1, texts.length]);
      for (const [index, whole] of texts.entries()) {
        const start = brief.texts[index].replace(/\uFFFD$/, '');
        if (Buffer.byteLength(JSON.stringify(whole)) - 2 <= most) expect(start).toBe(whole);
        expect(whole.startsWith(start) && start.length <= most).toBe(true);
      }
    }),
  );
});

test('a line torn inside a string ends the scan', () => {
  expect(String(abridged(Buffer.from('{"a":"0123456789\\'), 4))).toBe('{"a":"0123');
});
