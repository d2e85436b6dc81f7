import type { VNode } from 'preact';
import type { Hunk, Part, Risk } from '../../src/protocol/content.ts';
import { LIMITS } from '../../src/protocol/limits.ts';
import { Windowed } from '../ui/windowed.tsx';
import { MarkedText } from './marked-text.tsx';

const CHANGES = { create: 'New file', edit: 'Edit', overwrite: 'Replaces the file', delete: 'Deletes the file' };
const LOOKS: Record<string, string> = { '+': 'added', '-': 'removed', '\\': 'remark' };
const SLICE_LINES = 300;

/** Cuts hunks into pieces that are each quick to draw. */
function* slices(hunks: Hunk[]): Generator<Hunk & { gap: boolean }> {
  for (const [index, hunk] of hunks.entries()) {
    let { oldStart, newStart } = hunk;
    for (let at = 0; at < hunk.lines.length; ) {
      const slice = { oldStart, newStart, lines: [] as string[], gap: index > 0 && at === 0 };
      for (let size = 0; at < hunk.lines.length && slice.lines.length < SLICE_LINES && size < LIMITS.inlineBytes; ) {
        const line = hunk.lines[at++] ?? '';
        slice.lines.push(line);
        size += line.length;
        if (line[0] === ' ' || line[0] === '-') oldStart++;
        if (line[0] === ' ' || line[0] === '+') newStart++;
      }
      yield slice;
    }
  }
}

/** A removed line shows its number in the old file; every other, in the new. */
function rows({ oldStart, newStart, lines }: Hunk): VNode[] {
  return lines.map((line) => {
    const sign = line.charAt(0);
    const number = sign === '\\' ? '' : sign === '-' ? oldStart++ : newStart++;
    if (sign === ' ') oldStart++;
    return (
      <div key={`${sign}${oldStart},${newStart}`} class={`line ${LOOKS[sign] ?? ''}`}>
        <span>{number}</span>
        <span>{sign}</span>
        <div>
          <MarkedText text={line.slice(1)} />
        </div>
      </div>
    );
  });
}

export function Diff({ part, risks }: { part: Extract<Part, { type: 'diff' }>; risks: Risk[] }): VNode {
  const last = part.hunks.at(-1);
  const digits = String(last ? Math.max(last.oldStart, last.newStart) + last.lines.length : 0).length;
  let drawn = 0;
  return (
    <div class="diff" style={{ '--digits': digits }}>
      <div class="diff-head">
        <code>
          <MarkedText text={part.path} risks={risks} />
        </code>
        <small>
          {CHANGES[part.change]} <b class="good">+{part.added}</b> <b class="bad">−{part.removed}</b>
        </small>
      </div>
      {[...slices(part.hunks)].map((slice) => {
        const eager = drawn < SLICE_LINES;
        drawn += slice.lines.reduce((sum, line) => sum + 1 + line.length / 200, 0);
        return (
          <>
            {slice.gap && <div class="gap">⋯</div>}
            <Windowed eager={eager} lines={slice.lines.length} draw={() => rows(slice)} />
          </>
        );
      })}
    </div>
  );
}
