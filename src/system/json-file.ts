import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { FarhandError } from '../protocol/errors.ts';

/** Parses a JSON file that a person may have edited. A mistake is named by line and column. */
export function parseJsonFile(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    const before = text.slice(0, errors[0]?.offset).split('\n');
    const code = errors[0] ? printParseErrorCode(errors[0].error) : 'InvalidSymbol';
    const problem = code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    const place = `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`;
    throw new FarhandError('file', `${path} is not valid JSON (${problem} at ${place}). It was left as it is.`);
  }
}
