import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { FarhandError } from '../protocol/errors.ts';

/** Refuses a file for a mistake at `offset`, which is named by line and column. */
export function mistakeIn(path: string, text: string, offset: number, verdict: string, problem: string): FarhandError {
  const before = text.slice(0, offset).split('\n');
  const place = `line ${before.length}, column ${(before.at(-1)?.length ?? 0) + 1}`;
  return new FarhandError('file', `${path} ${verdict} (${problem} at ${place}). It was left as it is.`);
}

/** Parses a JSON file that a person may have edited. A mistake is named by line and column. */
export function parseJsonFile(path: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    const errors: ParseError[] = [];
    try {
      parse(text, errors, { disallowComments: true });
    } catch {
      throw mistakeIn(path, text, 0, 'is not valid JSON', 'nested too deeply');
    }
    const offset = errors[0]?.offset ?? text.length;
    const code = errors[0] ? printParseErrorCode(errors[0].error) : 'InvalidSymbol';
    const before = text.slice(0, offset).trimEnd();
    if (before.endsWith(',') && /[\]}]/.test(text.charAt(offset))) {
      throw mistakeIn(path, text, before.length - 1, 'is not valid JSON', 'trailing comma');
    }
    const problem = code === 'InvalidCommentToken' ? 'comment' : code.replace(/\B[A-Z]/g, ' $&').toLowerCase();
    throw mistakeIn(path, text, offset, 'is not valid JSON', problem);
  }
}
