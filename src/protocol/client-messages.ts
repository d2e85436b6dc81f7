import * as z from 'zod';

/** What a phone sends on `/api/live`. Anything that changes state goes over HTTP, where it can be retried. */
export const ClientMessage = z.object({
  type: z.literal('presence'),
  visible: z.boolean(),
  /** The requests whose cards are on screen. */
  requests: z.array(z.string()).max(1000).default([]),
});
export type ClientMessage = z.infer<typeof ClientMessage>;
