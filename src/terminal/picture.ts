import { stripVTControlCharacters } from 'node:util';
import type { Size } from '../protocol/terminals.ts';
import type { Modes } from './output-filter.ts';

/** A terminal at one moment. Lines carry their colours, and a line that wraps is one line. */
export interface Picture extends Size {
  history: string[];
  screen: string[];
  /** What a full-screen program shows in front of the screen, which then is in rows, and may be of an earlier height. */
  alternate?: string[];
  cursor: { x: number; y: number };
  /** Where the cursor returns to when a full-screen program ends. */
  parked?: { x: number; y: number };
  modes: Modes;
}

const plain = (line: string): string => stripVTControlCharacters(line).trimEnd();
const isBlank = (line: string): boolean => !line.trim();

/** The output that draws a picture. A screen with no history is drawn from the cursor's line, as its program drew it. */
export function draw({ history, screen, alternate, cursor, parked = cursor, rows, modes }: Picture): string {
  const { region = '', ...others } = modes;
  const below = (alternate ? screen.length : rows) - 1 - parked.y;
  const blank = screen.length - 1 - screen.findLastIndex((line) => !isBlank(line));
  const spare = history.length ? 0 : Math.max(0, Math.min(blank, below));
  const lines = (some: string[]): string => `${some.join('\r\n')}\x1b[m`;
  return [
    history.length ? `${lines(history)}\r\n` : '',
    lines(screen.slice(0, screen.length - spare)),
    `${below > spare ? `\x1b[${below - spare}A` : ''}\x1b[${parked.x + 1}G`,
    alternate ? `\x1b[?1049h\x1b[H${lines(alternate)}` : '',
    alternate || region ? `${region}\x1b[${cursor.y + 1};${cursor.x + 1}H` : '',
    ...Object.values(others),
  ].join('');
}

export function lastLines({ history, screen, alternate }: Picture, count: number): string {
  const lines = (alternate ?? [...history, ...screen]).map(plain);
  const end = lines.findLastIndex(Boolean) + 1;
  return lines.slice(Math.max(0, end - count), end).join('\n');
}
