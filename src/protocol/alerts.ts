import * as z from 'zod';

export const AlertKind = z.enum(['request', 'question', 'plan', 'terminal', 'done', 'failed', 'stalled', 'news']);
export type AlertKind = z.infer<typeof AlertKind>;

/** One thing that the person was told, or several that came together. Its text is safe to pass through others' servers. */
export const Alert = z.object({
  /** At most 32 URL-safe characters, as push services require. */
  id: z.string(),
  kind: AlertKind,
  title: z.string(),
  body: z.string(),
  at: z.number(),
  /** Where a tap leads in the app, such as `/#/request/ID`. */
  path: z.string(),
  /** What it is about: requests, and sessions whose status changed. */
  requestIds: z.array(z.string()),
  sessionIds: z.array(z.string()),
  /** It went to no channel, because of quiet hours. */
  quiet: z.boolean().optional(),
  /** Some channel has taken it. */
  delivered: z.boolean().optional(),
  reminded: z.boolean().optional(),
  /** Set once it no longer needs the person: how it ended. */
  resolved: z.string().optional(),
});
export type Alert = z.infer<typeof Alert>;

/** One attempt to get an alert to a channel. */
export interface Delivery {
  at: number;
  channel: string;
  title: string;
  action: 'send' | 'update' | 'retract';
  result: 'sent' | 'retrying' | 'failed';
  error?: string;
}

/** Something wrong with the set-up, which every phone shows until it is mended. */
export interface Warning {
  id: string;
  text: string;
}
