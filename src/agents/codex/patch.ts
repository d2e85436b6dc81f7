/** Codex's own patch format, which finds its places by their text and has no line numbers. */

export interface Chunk {
  /** A line somewhere before the change. */
  anchor?: string;
  /** Each starts with a space, `+` or `-`. */
  lines: string[];
  atEnd: boolean;
}

export interface FilePatch {
  action: 'Add' | 'Update' | 'Delete';
  path: string;
  moveTo?: string;
  chunks: Chunk[];
}

const HEADER = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOST_COMPARISONS = 2_000_000;

/** Undefined unless every line is understood, since a diff that leaves one out would mislead. */
export function parsePatch(text: string): FilePatch[] | undefined {
  const [first, ...lines] = text.trim().split(/\r?\n/);
  if (first !== '*** Begin Patch' || lines.pop() !== '*** End Patch') return undefined;
  const files: FilePatch[] = [];
  for (const line of lines) {
    const [, action, path] = HEADER.exec(line.trimEnd()) ?? [];
    const file = files.at(-1);
    const chunk = file?.chunks.at(-1);
    if (path) files.push({ action: action as FilePatch['action'], path, chunks: [] });
    // Codex can take an indented header for a real one.
    else if (
      !file ||
      file.action === 'Delete' ||
      /^\s+\*\*\* /.test(line) ||
      (file.action === 'Add' && line[0] !== '+')
    )
      return undefined;
    else if (line.startsWith('*** Move to: ') && !chunk && !file.moveTo) file.moveTo = line.slice(13).trimEnd();
    else if (line === '*** End of File' && chunk) chunk.atEnd = true;
    else if (/^@@( |$)/.test(line)) file.chunks.push({ anchor: line.slice(3) || undefined, lines: [], atEnd: false });
    else if (!/^([ +-]|$)/.test(line) || chunk?.atEnd) return undefined;
    else if (chunk) chunk.lines.push(line || ' ');
    else file.chunks.push({ lines: [line || ' '], atEnd: false });
  }
  return files.length ? files : undefined;
}

/** A chunk's lines as they are before it (`-`) or after it (`+`). */
export const side = ({ lines }: Chunk, sign: '+' | '-'): string[] =>
  lines.filter((line) => line[0] === sign || line[0] === ' ').map((line) => line.slice(1));

/** The text after the chunks, or undefined where they do not fit it. Like Codex, it prefers an exact match. */
export function applyChunks(text: string, chunks: Chunk[]): string | undefined {
  const lines = text ? text.replace(/\n$/, '').split('\n') : [];
  let budget = MOST_COMPARISONS;
  function seek(wanted: string[], from: number): number {
    for (const plain of [String, (line: string) => line.trimEnd(), (line: string) => line.trim()]) {
      for (let at = from; at + wanted.length <= lines.length && budget > 0; at++)
        if (wanted.every((line, row) => budget-- > 0 && plain(line) === plain(lines[at + row] ?? ''))) return at;
    }
    return -1;
  }
  const [pieces, appended]: [string[][], string[][]] = [[], []];
  let [copied, from] = [0, 0];
  for (const chunk of chunks) {
    const old = side(chunk, '-');
    if (chunk.anchor !== undefined) from = seek([chunk.anchor], from) + 1;
    if (chunk.anchor !== undefined && from === 0) return undefined;
    if (!old.length) {
      appended.push(side(chunk, '+'));
      continue;
    }
    const at = seek(old, chunk.atEnd ? Math.max(from, lines.length - old.length) : from);
    if (at === -1) return undefined;
    pieces.push(lines.slice(copied, at), side(chunk, '+'));
    copied = at + old.length;
    from = copied;
  }
  return [...pieces, lines.slice(copied), ...appended].flatMap((piece) => piece.map((line) => `${line}\n`)).join('');
}
