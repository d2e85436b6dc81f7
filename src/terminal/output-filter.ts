import { StringDecoder } from 'node:string_decoder';

const ESC = '\x1b';
const pattern = (source: string, flags?: string): RegExp =>
  new RegExp(source.replaceAll('ESC', ESC).replaceAll('BEL', '\x07'), flags);

/** Every sequence that may be a query or set a mode. Colours and cursor moves, the bulk of output, do not match. */
const NOTABLE = pattern(
  'ESC(?:\\[[?>=<][\\d;]*[ $]?[a-zA-Z]|\\[[\\d;]*(?:[cnrtx]|\\$p| q|!p)|[\\]Pk_][^ESCBEL]*(?:BEL|ESC\\\\)|[=>cZ])',
  'g',
);
const QUERY = pattern(
  '^ESC(?:\\[(?:[?>=]?[\\d;]*(?:[cnx]|\\$p)|>\\d*q|\\?[\\d;]*[umS]|(?!2[23])[\\d;]*t)$|\\].*;\\?(?:BEL|ESC)|P[$+]q|[Zk])',
);
const UNFINISHED = pattern('ESC(?:\\[[0-?]*[ -/]*|[\\]Pk_][^ESCBEL]*ESC?|[ -/]*)$');
const LONGEST_HELD = 256 * 1024;

/** The private modes that a new viewer has to be told of, and whether each is on at first. */
const MODES = new Map([7, 25].map((mode) => [mode, true]));
for (const mode of [1, 9, 1000, 1002, 1003, 1004, 1005, 1006, 2004, 2031]) MODES.set(mode, false);

/** Undoes whatever a program may have switched on in a real terminal, leaving the cursor where it is. */
export const PLAIN_MODES = [
  ...[...MODES].map(([mode, on]) => `${ESC}[?${mode}${on ? 'h' : 'l'}`),
  `${ESC}[?2026l${ESC}[<99u${ESC}[>4m${ESC}>${ESC}[4l${ESC}[0 q${ESC}[m${ESC}7${ESC}[r${ESC}8`,
].join('');

/** By name, the sequence that set each mode which is not as it was at first. */
export type Modes = Record<string, string>;

/**
 * Prepares a program's output for several viewers. Queries are taken out, since the host answers them, and modes
 * are noted for viewers that come later. Nothing is let through in halves, so a viewer can join between any two pieces.
 */
export class OutputFilter {
  modes: Modes = {};
  readonly #decoder = new StringDecoder('utf8');
  #held = '';

  push(bytes: Buffer | string): string {
    const text = this.#held + this.#decoder.write(bytes);
    const last = text.lastIndexOf(ESC);
    if (last === -1) return text;
    // An ESC at the very end may be the first half of a string's terminator.
    const from = last === text.length - 1 ? Math.max(0, text.lastIndexOf(ESC, last - 1)) : last;
    const unfinished = UNFINISHED.exec(text.slice(from))?.[0] ?? '';
    this.#held = unfinished.length > LONGEST_HELD ? '' : unfinished;
    return text.slice(0, text.length - this.#held.length).replace(NOTABLE, (sequence) => {
      if (QUERY.test(sequence)) return '';
      this.#note(sequence);
      return sequence;
    });
  }

  #note(sequence: string): void {
    const body = sequence.slice(1);
    const set = (name: string, value: string | false): void => {
      delete this.modes[name];
      if (value) this.modes[name] = value;
    };
    if (/^\[\?[\d;]+[hl]$/.test(body)) {
      for (const mode of body.slice(2, -1).split(';').map(Number)) {
        if (MODES.has(mode)) set(`?${mode}`, MODES.get(mode) !== body.endsWith('h') && `${ESC}[?${mode}${body.at(-1)}`);
      }
    } else if (body === 'c' || body === '[!p') this.modes = {};
    else if (body === '=' || body === '>') set('keypad', body === '=' && sequence);
    else if (/^\[[<>=][\d;]*u$/.test(body)) set('keyboard', body[1] !== '<' && sequence);
    else if (/^\[>4[\d;]*m$/.test(body)) set('otherKeys', /;[12]/.test(body) && sequence);
    else if (/^\[\d* q$/.test(body)) set('cursor', sequence);
    else if (/^\[[\d;]*r$/.test(body)) set('region', /\d/.test(body) && sequence);
  }
}
