import { setImmediate as breathe } from 'node:timers/promises';
import { addUp } from '../core/prices.ts';
import type { Spend, TranscriptFormat } from '../core/transcripts.ts';
import type { Config } from '../protocol/config.ts';
import type { FeedDetail, FeedEntry } from '../protocol/feed.ts';
import type { Spent } from '../protocol/tokens.ts';
import { type Line, linesBackward, linesForward } from '../system/lines.ts';

const MB = 1024 * 1024;
const PAGE = { entries: 80, characters: 100_000, bytes: 6 * MB } as const;
const LONGEST_TURN_BYTES = 32 * MB;
const LONGEST_TEXT = 20_000;

/** Goes through lines with a break after each megabyte, in which approvals get their turn. */
async function* gently(lines: Iterable<Line>): AsyncGenerator<Line> {
  let unbroken = 0;
  for (const line of lines) {
    yield line;
    unbroken += line.bytes.length;
    if (unbroken > MB) unbroken = await breathe(0);
  }
}

/** One transcript read as a feed. An entry's id is its line's byte offset and its place in that line. */
export class FeedFile {
  readonly path: string;
  readonly #format: TranscriptFormat;
  readonly #config: Config;

  constructor(path: string, format: TranscriptFormat, config: Config) {
    this.path = path;
    this.#format = format;
    this.#config = config;
  }

  /** The page that ends at byte `before`, and the bytes that it spans. */
  async page(before?: number): Promise<{ entries: FeedEntry[]; start: number; end: number }> {
    const page = { entries: [] as FeedEntry[], start: 0, end: 0 };
    let characters = 0;
    for await (const line of gently(linesBackward(this.path, before))) {
      const entries = await this.#entries(line);
      page.entries.unshift(...entries);
      page.end ||= line.end;
      characters += JSON.stringify(entries).length;
      const full = page.entries.length >= PAGE.entries || characters > PAGE.characters;
      if (full || page.end - line.start > (page.entries.length ? PAGE.bytes : LONGEST_TURN_BYTES)) {
        return { ...page, start: line.start };
      }
    }
    return page;
  }

  async since(end: number): Promise<{ entries: FeedEntry[]; end: number }> {
    const more = { entries: [] as FeedEntry[], end };
    for await (const line of gently(linesForward(this.path, end))) {
      more.entries.push(...(await this.#entries(line)));
      more.end = line.end;
    }
    return more;
  }

  detail(entryId: string): FeedDetail | undefined {
    const [, start, index] = entryId.match(/^(\d{1,15})-(\d{1,6})$/) ?? [];
    const [line] = start ? linesForward(this.path, Number(start)) : [];
    return line && this.#format.detail(line.bytes, Number(index));
  }

  async #entries(line: Line): Promise<FeedEntry[]> {
    const { at, contents } = this.#format.feed(line.bytes);
    const entries = contents.map((content, index): FeedEntry => ({ ...content, id: `${line.start}-${index}`, at }));
    for (const entry of entries) {
      if (entry.type === 'turn') entry.spent = await this.#spent(line.start);
      if (!('text' in entry) || entry.text.length <= LONGEST_TEXT) continue;
      if (entry.type !== 'notice') entry.more = entry.text.length - LONGEST_TEXT;
      entry.text = `${entry.text.slice(0, LONGEST_TEXT)}…`;
    }
    return entries;
  }

  /** Adds up the turn that ends at byte `end`, counting each model call once. */
  async #spent(end: number): Promise<Spent | undefined> {
    const calls = new Map<string, Spend>();
    for await (const line of gently(linesBackward(this.path, end))) {
      if (end - line.start > LONGEST_TURN_BYTES) return undefined;
      const spend = this.#format.spend(line.bytes);
      if (spend === 'turn-start') break;
      if (spend && spend.tokens.output >= (calls.get(spend.messageId)?.tokens.output ?? 0))
        calls.set(spend.messageId, spend);
    }
    return addUp(calls.values(), this.#config);
  }
}
