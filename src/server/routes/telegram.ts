import { TelegramSetup, type TelegramStatus } from '../../protocol/telegram.ts';
import { type Route, route } from '../route.ts';

export interface TelegramDesk {
  status(): Promise<TelegramStatus>;
  setUp(asked: TelegramSetup): Promise<{ username: string; url: string }>;
}

export function telegramRoutes(telegram: TelegramDesk): Route[] {
  return [
    route({
      method: 'GET',
      url: '/desk/telegram',
      role: 'desk',
      summary: 'The Telegram bot, its owner and what is wrong with it',
      handle: () => telegram.status(),
    }),
    route({
      method: 'POST',
      url: '/desk/telegram',
      role: 'desk',
      summary: 'Check and save a bot token, and bind an owner or make a link that does',
      body: TelegramSetup,
      handle: ({ body }) => telegram.setUp(body),
    }),
  ];
}
