import type { FeedContent, FeedDetail } from '../protocol/feed.ts';
import type { Tokens } from '../protocol/tokens.ts';

/** One model call. Several lines may report the same one, and the largest count is the truest. */
export interface Spend {
  messageId: string;
  model: string;
  at: number;
  tokens: Tokens;
}

/** How to read one agent's transcripts, which are files of JSON lines. No method throws on a line it does not know. */
export interface TranscriptFormat {
  /** The path of a session's or sub-agent's transcript, if it lies in the agent's own folder. It may not exist yet. */
  find(sessionId: string, subagentId?: string): string | undefined;
  feed(line: Buffer): { at: number; contents: FeedContent[] };
  /** `index` is a position in the line's `contents`. */
  detail(line: Buffer, index: number): FeedDetail | undefined;
  spend(line: Buffer): Spend | 'turn-start' | undefined;
}
