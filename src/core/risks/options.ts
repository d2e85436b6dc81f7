import type { Arg } from './scan.ts';

export interface Options {
  operands: Arg[];
  /** Whether any of these options, given as one string with spaces between, is set. */
  has(names: string): boolean;
  value(names: string): Arg | undefined;
}

/**
 * Reads arguments the way getopt does. `valued` lists the options that take a value.
 * With `leading`, options end at the first operand, as they do for a program that runs another.
 */
export function readOptions(args: Arg[], valued = '', leading = false): Options {
  const takesValue = valued.split(' ');
  const found = new Map<string, Arg | undefined>();
  const operands: Arg[] = [];
  let ended = false;
  const queue = args.values();
  for (const arg of queue) {
    const text = arg.value;
    const rest = (from: number): Arg => ({ ...arg, value: text.slice(from), verbatimAt: undefined });
    if (ended || !/^-./.test(text)) {
      operands.push(arg);
      ended ||= leading;
    } else if (text === '--') {
      ended = true;
    } else if (text.startsWith('--')) {
      const equals = text.indexOf('=');
      if (equals > 0) found.set(text.slice(0, equals), rest(equals + 1));
      else found.set(text, takesValue.includes(text) ? queue.next().value : undefined);
    } else {
      for (let index = 1; index < text.length; index++) {
        const name = `-${text[index]}`;
        found.set(name, undefined);
        if (!takesValue.includes(name)) continue;
        found.set(name, index + 1 < text.length ? rest(index + 1) : queue.next().value);
        break;
      }
    }
  }
  return {
    operands,
    has: (names) => names.split(' ').some((name) => found.has(name)),
    value: (names) =>
      names
        .split(' ')
        .map((name) => found.get(name))
        .find(Boolean),
  };
}
