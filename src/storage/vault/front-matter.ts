import { isMap, parseDocument } from 'yaml';
import type { NoteParts } from '../../protocol/vault.ts';

/** The parser is slow on long input, and shares the event loop with approvals. */
const LONGEST = 8000;

/** Splits a note whose line ends are LF. */
export function noteParts(text: string): NoteParts {
  const [block, yaml = ''] = /^---[ \t]*\n((?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/.exec(text.slice(0, LONGEST)) ?? [];
  if (block === undefined) return { body: text };
  // With the failsafe schema every value is text as written, so a name like 1.10 or "no" stays what it is.
  const document = parseDocument(yaml, { schema: 'failsafe', uniqueKeys: false });
  if (document.errors.length || (document.contents && !isMap(document.contents)))
    return { body: text, badFrontMatter: true };
  const field = (key: string): string | undefined => {
    const value = document.get(key);
    return (typeof value === 'string' && value.trim()) || undefined;
  };
  return {
    name: field('name'),
    description: field('description'),
    type: field('type'),
    body: text.slice(block.length),
  };
}
