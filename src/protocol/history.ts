import * as z from 'zod';
import type { Session } from './sessions.ts';
import type { Spent } from './tokens.ts';

export const HistoryQuery = z.object({
  /** Words that must all occur in the name, title, folder, branch, model or id. */
  search: z.string().max(200).default(''),
  archived: z.stringbool().default(false),
  before: z
    .string()
    .regex(/^(\d{1,15}:.+)?$/, 'takes the cursor of a newer page')
    .default(''),
  limit: z.coerce.number().int().min(1).max(2000).default(50),
});
export type HistoryQuery = z.infer<typeof HistoryQuery>;

/** An answer that is `indexing` covers only the transcripts read so far. */
export interface Indexed {
  indexing: boolean;
}

export interface HistoryPage<Item = Session> extends Indexed {
  /** The most recently active first. */
  sessions: Item[];
  /** Every pinned match, however old. */
  pinned: Item[];
  total: number;
  /** Pass as `before` for the next page; null at the end. */
  cursor: string | null;
}

const day = z.iso.date('must look like 2027-01-31').optional();

/** The days from `from` to `to`, both included. `to` is today unless given, and `days` stands in for `from`. */
export const UsageQuery = z.object({ from: day, to: day, days: z.coerce.number().int().min(1).default(30) });
export type UsageQuery = z.infer<typeof UsageQuery>;

export interface CostlyTurn extends Spent {
  sessionId: string;
  project: string;
  at: number;
  /** Missing once the agent has deleted the transcript. */
  prompt?: string;
}

export interface Usage extends Indexed {
  timeZone: string;
  /** The day on which the built-in prices were checked. */
  pricesOf: string;
  total: Spent;
  /** Every day of the range, in order. The other lists have the costliest first. */
  days: (Spent & { day: string })[];
  projects: (Spent & { project: string; cwd: string })[];
  models: (Spent & { model: string })[];
  turns: CostlyTurn[];
}

export interface Spending extends Indexed {
  today: Spent;
  month: Spent;
  /** For each session that was asked about, its whole life, with its sub-agents. */
  sessions: (Spent & { id: string })[];
}

/** What the transcripts on disk hold that Farhand does not understand. */
export interface Drift extends Indexed {
  transcripts: number;
  unreadableFiles: number;
  unparsableLines: number;
  unknownTypes: { agent: string; type: string; count: number }[];
}
