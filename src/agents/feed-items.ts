import type { TranscriptFormat } from '../core/transcripts.ts';
import type { Hunk, Part } from '../protocol/content.ts';
import type { FeedContent, FeedDetail } from '../protocol/feed.ts';

/** An entry's row, and how to get the rest of it when that is asked for. */
export interface Item {
  content: FeedContent;
  detail(): Partial<FeedDetail>;
}

export function notice(tone: 'info' | 'output' | 'error' | 'compaction', text: string | undefined): Item[] {
  return text ? [{ content: { type: 'notice', tone, text }, detail: () => ({ output: text }) }] : [];
}

export function said(type: 'prompt' | 'thinking' | 'reply', text: string, images: string[] = []): Item[] {
  if (!text.trim() && !images.length) return [];
  const content = { type, text, images: images.length || undefined };
  return [{ content, detail: () => ({ parts: [{ type: 'markdown', text }], images }) }];
}

export function editPart(path: string, hunks: Hunk[]): Extract<Part, { type: 'diff' }> {
  const count = (sign: string): number => hunks.flatMap(({ lines }) => lines).filter((line) => line[0] === sign).length;
  return { type: 'diff', path, change: 'edit', added: count('+'), removed: count('-'), hunks };
}

/** The feed of a transcript whose lines `read` turns into items. */
export function feedOf(
  read: (line: Buffer) => { at: number; items: Item[] } | undefined,
): Pick<TranscriptFormat, 'feed' | 'detail'> {
  return {
    feed(line) {
      const { at = 0, items = [] } = read(line) ?? {};
      return { at, contents: items.map(({ content }) => content) };
    },
    detail(line, index) {
      const item = read(line)?.items[index];
      return item && { parts: [], images: [], ...item.detail() };
    },
  };
}
