import * as z from 'zod';
import type { Machine } from './machines.ts';
import { ROLES, type Role } from './roles.ts';

export const LINK_PATH = '/api/link';
/** Each carries URL-encoded JSON: a `Hello` as a machine dials, and an `Acting` on each call of the hub. */
export const LINK_HEADERS = { hello: 'x-farhand-hello', acting: 'x-farhand-acting' } as const;

/** What concerns a daemon's own devices and links. No call to it crosses a link. */
export const staysHere = (url: string): boolean => /^\/api\/(devices|push|move|machines|link)\b/.test(url);

/** Every protocol version keeps this and `Greeting` readable, so that a mismatch can be explained. */
export const Hello = z.object({
  protocol: z.int(),
  version: z.string().regex(/^[\w.+-]{1,40}$/),
  name: z.string().trim().min(1).max(255),
  /** Whether it has alert channels of its own. */
  alerts: z.boolean().default(false),
});
export type Hello = z.infer<typeof Hello>;

/** The hub's first message, and the only one in text. `token` is what an invitation buys. */
export const Greeting = z.union([
  z.object({ error: z.object({ code: z.string(), message: z.string().max(1000) }) }),
  z.object({
    name: z.string().max(100),
    token: z
      .string()
      .regex(/^[\w-]{43}$/)
      .optional(),
  }),
]);
export type Greeting = z.infer<typeof Greeting>;

/** The hub's device on whose behalf a call is made. */
export const Acting = z.object({ id: z.string().max(100), name: z.string().max(200), role: z.enum(ROLES) });
export type Acting = z.infer<typeof Acting>;

/** What a machine's hold and alert policies need to know of its hub. */
export const Standing = z.object({ canApprove: z.boolean(), away: z.boolean(), alerts: z.boolean() });
export type Standing = z.infer<typeof Standing>;
export const NO_HUB: Standing = { canApprove: false, away: false, alerts: false };

export const Joining = z.strictObject({
  url: z.string().max(2000),
  role: z.enum(ROLES).default('approve'),
  name: Hello.shape.name.optional(),
  /** A PEM certificate to trust for this hub, in place of the usual authorities. */
  ca: z.string().optional(),
});
export type Joining = z.infer<typeof Joining>;

/** The hub that this machine has joined. */
export interface Joined {
  url: string;
  /** What the hub calls this machine. */
  name: string;
  role: Role;
  online: boolean;
  problem?: string;
}

export interface Links {
  hub: Joined | null;
  machines: Machine[];
}
