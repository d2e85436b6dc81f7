import type * as z from 'zod';
import { FarhandError } from './errors.ts';
import { LIMITS } from './limits.ts';

/** Checks a value from outside, or throws an error that names the field at fault. */
export function validate<Schema extends z.ZodType>(schema: Schema, value: unknown, what: string): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length ? `${path.join('.')}: ${message}` : message).slice(0, 300));
  throw new FarhandError('invalid', `${what} is not valid. ${problems.join('; ')}`);
}

function endOfString(text: string, open: number): number {
  for (let quote = text.indexOf('"', open + 1); quote !== -1; quote = text.indexOf('"', quote + 1)) {
    let slashes = 0;
    while (text[quote - slashes - 1] === '\\') slashes++;
    if (slashes % 2 === 0) return quote;
  }
  return text.length;
}

/** Parses JSON from outside. Nesting is measured first, since parsing a deep text is what costs memory. */
export function parseJson(text: string): unknown {
  for (let at = 0, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at);
    else if (character === ']' || character === '}') depth--;
    else if ((character === '[' || character === '{') && ++depth > LIMITS.jsonDepth) {
      throw new FarhandError('invalid', `The JSON is nested deeper than ${LIMITS.jsonDepth} levels.`);
    }
  }
  try {
    return JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    throw new FarhandError('invalid', 'The body is not valid JSON.');
  }
}
