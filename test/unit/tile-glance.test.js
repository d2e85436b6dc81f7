import { expect, test } from 'vitest';
import { fullerView } from '../../web/terminal/glance.ts';

const rows = (picture) => [...picture].map((row) => row === '#');

test('a tile shows a short conversation rather than the blank above its prompt', () => {
  expect(fullerView(rows(`.###.#.#.#${'.'.repeat(36)}####`), 47, 24)).toBe(1);
});

test('a tile stays at the cursor where there is enough to see, or nothing better', () => {
  expect(fullerView(rows('#'.repeat(26) + '#.'.repeat(12)), 49, 24)).toBeUndefined();
  expect(fullerView(rows(`#${'.'.repeat(49)}`), 0, 24)).toBeUndefined();
});
