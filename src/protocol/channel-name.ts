import type { Device } from './devices.ts';

const NAMES: Record<string, string> = { bark: 'Bark', webhook: 'Webhook', telegram: 'Telegram' };

/** What a person calls a channel. Web Push has one per device, `push:ID`. */
export function channelName(channel: string, devices: Device[]): string {
  if (!channel.startsWith('push:')) return NAMES[channel] ?? channel;
  return `Push to ${devices.find(({ id }) => channel === `push:${id}`)?.name ?? 'a former device'}`;
}
