import type { FeedDetail, FeedMessage, FeedPage } from '../protocol/feed.ts';

/** A session's own feed, or one of its sub-agents'. */
export interface FeedName {
  sessionId: string;
  subagentId?: string;
}

export interface Feeds {
  page(name: FeedName, before?: string): Promise<FeedPage>;
  detail(name: FeedName, entryId: string): FeedDetail;
  /** Sends the newest page and then each change, until the returned function is called. */
  follow(name: FeedName, send: (message: FeedMessage) => void): () => void;
}
