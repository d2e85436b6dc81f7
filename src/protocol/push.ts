import * as z from 'zod';

/** A browser's push subscription, with what the daemon must know to address it. */
export const Subscription = z.object({
  endpoint: z.url().max(2000),
  keys: z.object({ p256dh: z.string().max(100), auth: z.string().regex(/^[\w-]{22}(==)?$/, 'must be 16 bytes') }),
  /** Where the app is installed, which a tap must open. */
  origin: z.url({ protocol: /^https?$/ }).max(300),
  /** The device shows a notification's whole text above its buttons. */
  buttons: z.boolean().default(false),
});
export type Subscription = z.infer<typeof Subscription>;

export interface PushStatus {
  publicKey: string;
  subscribed: boolean;
}

/** What a push holds, in the shape of Declarative Web Push, which Safari shows without the service worker. */
export interface PushMessage {
  web_push?: 8030;
  app_badge: number;
  notification: { title: string; body: string; navigate: string; tag: string; silent: boolean };
  /** The request that Allow and Deny buttons answer. */
  answerable?: string;
}
