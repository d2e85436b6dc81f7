import * as z from 'zod';
import { Outcome, Result } from './requests.ts';

/** Something a person did, other than answering a request. */
export const Action = z.object({
  action: z.string(),
  at: z.number(),
  by: z.object({ id: z.string(), name: z.string() }),
  sessionId: z.string().optional(),
  detail: z.string().optional(),
});
export type Action = z.infer<typeof Action>;

export const AuditEntry = z.discriminatedUnion('type', [
  Outcome.extend({ type: z.literal('decision') }),
  Action.extend({ type: z.literal('action') }),
]);
export type AuditEntry = z.infer<typeof AuditEntry>;

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Without a zone, a date or time is local. */
function readTime(text: string): number {
  const [, amount, unit = ''] = /^(\d+)([mhdw])$/.exec(text) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0);
  if (/^\d{12,15}$/.test(text)) return Number(text);
  if (!z.iso.date().safeParse(text.slice(0, 10)).success) return Number.NaN;
  return Date.parse(text.length === 10 ? `${text}T00:00` : text);
}

const time = z
  .string()
  .transform(readTime)
  .pipe(z.number('takes a date such as 2027-01-31, a time such as 2027-01-31T14:00, or an age such as 12h or 7d'));
const words = z.string().max(500).optional();

/** An entry must fit every filter that is given. */
export const AuditFilter = z.strictObject({
  type: z.enum(['decision', 'action']).optional(),
  result: Result.optional(),
  device: words,
  session: words,
  project: words,
  text: words,
  since: time.optional(),
  until: time.optional(),
});
export type AuditFilter = z.infer<typeof AuditFilter>;

export const EXPORT_FORMATS = ['jsonl', 'csv'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export interface AuditPage {
  /** Newest first. */
  entries: AuditEntry[];
  cursor: string | null;
}
