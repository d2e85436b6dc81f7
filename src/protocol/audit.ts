import * as z from 'zod';
import { Outcome } from './requests.ts';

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
