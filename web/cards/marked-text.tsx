import type { VNode } from 'preact';
import type { Risk } from '../../src/protocol/content.ts';
import { LIMITS } from '../../src/protocol/limits.ts';
import { Text } from '../ui/text.tsx';
import { Windowed } from '../ui/windowed.tsx';

const SLICE = 8192;

function marked(text: string, risks: Risk[], from: number, to: number): VNode[] {
  const edges = risks.flatMap(({ start, end }) => [start, end]).filter((edge) => edge > from && edge < to);
  const cuts = [...new Set([from, ...edges])].sort((a, b) => a - b);
  return cuts.map((cut, index) => {
    const piece = <Text text={text.slice(cut, cuts[index + 1] ?? to)} />;
    const risk = risks.find(({ start, end }) => start <= cut && cut < end);
    return risk ? <mark title={risk.label}>{piece}</mark> : piece;
  });
}

/** Ends a slice after a line where there is one, and never inside a surrogate pair. */
function sliceEnd(text: string, from: number): number {
  const end = from + SLICE;
  if (end >= text.length) return text.length;
  const line = text.slice(from, end).lastIndexOf('\n');
  if (line > SLICE / 2) return from + line + 1;
  return (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end;
}

/** Text of any length, whole, with the ranges that risks point at highlighted. */
export function MarkedText({ text, risks = [] }: { text: string; risks?: Risk[] }): VNode {
  if (text.length <= LIMITS.inlineBytes) return <>{marked(text, risks, 0, text.length)}</>;
  const slices: VNode[] = [];
  for (let next = 0; next < text.length; ) {
    const from = next;
    const to = sliceEnd(text, from);
    slices.push(<Windowed eager={from === 0} lines={(to - from) / 40} draw={() => marked(text, risks, from, to)} />);
    next = to;
  }
  return <>{slices}</>;
}
