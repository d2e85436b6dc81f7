// biome-ignore-all lint/suspicious/noControlCharactersInRegex: terminal output is made of them
import Anser from 'anser';
import type { VNode } from 'preact';
import { Windowed } from '../ui/windowed.tsx';
import { Words } from './words.tsx';

/** A few thousand characters, ending with a line where one ends soon. */
const SLICE = /.{1,6000}[^\n]{0,2000}\n?/gsu;
const COLOUR = /\x1b\[[\d;]*m/g;
/** Titles, links and character sets, which draw nothing. */
const UNDRAWN = /\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)|\x1b\(B/g;

/** A progress bar redraws its line after a carriage return, and only the last drawing stays. */
const lastDrawing = (line: string): string => line.split('\r').findLast(Boolean) ?? '';

function coloured(slice: string, before = ''): VNode[] {
  const text = slice.replace(UNDRAWN, '').split('\n').map(lastDrawing).join('\n');
  const carried = before.match(COLOUR)?.slice(-8).join('') ?? '';
  return Anser.ansiToJson(carried + text, { remove_empty: true }).map(({ content, fg, bg, decorations }, index) => (
    <span
      key={index}
      data-look={[...decorations, fg && 'ink', bg && 'paper'].join(' ')}
      style={{ '--ink': fg ? `rgb(${fg})` : '', '--paper': bg ? `rgb(${bg})` : '' }}
    >
      <Words text={content} />
    </span>
  ));
}

/** Terminal output of any size, in its colours. */
export function Output({ text }: { text: string }): VNode {
  const slices = text.match(SLICE) ?? [];
  return (
    <div class="code output">
      {slices.map((slice, index) => (
        <Windowed
          key={index}
          eager={index === 0}
          lines={slice.length / 40}
          draw={() => coloured(slice, slices[index - 1])}
        />
      ))}
    </div>
  );
}
