import * as z from 'zod';
import type { Device } from './devices.ts';
import { ROLES } from './roles.ts';

export const BotToken = z.string().regex(/^(\d+:[\w-]+)?$/, 'must be a token from @BotFather, such as 123456:ABC-def');

export const TelegramSetup = z.strictObject({
  token: BotToken.min(1),
  /** Without it, whoever opens the link becomes the owner. */
  userId: z.int().min(1).optional(),
  role: z.enum(ROLES),
});
export type TelegramSetup = z.infer<typeof TelegramSetup>;

export interface TelegramStatus {
  configured: boolean;
  /** The bot's name, once Telegram has taken the token. */
  username?: string;
  owner?: Device;
  /** `telegram.userId` names someone whose device was revoked. */
  revoked: boolean;
  /** A set-up link is waiting to be opened. */
  inviting: boolean;
  problem?: { text: string; fix: string };
}
