import type { Drift, HistoryPage, HistoryQuery, Spending, Usage, UsageQuery } from '../protocol/history.ts';

/** Past sessions and what they used. Each answer includes what has been written to the transcripts so far. */
export interface History {
  page(query: HistoryQuery): Promise<HistoryPage>;
  usage(query: UsageQuery): Promise<Usage>;
  spending(sessionIds?: string[]): Promise<Spending>;
  /** Tells of the sessions that have been active, within seconds, until the returned function is called. */
  onSpending(listener: (spending: Spending) => void): () => void;
  drift(): Promise<Drift>;
}
