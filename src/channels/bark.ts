import { type CipherGCM, createCipheriv, randomBytes } from 'node:crypto';
import type { Channel, Notice } from '../core/channel.ts';
import type { Config } from '../protocol/config.ts';
import { below, callService, JSON_BODY, pushText } from './service-call.ts';

const ADVICE = {
  400: 'Check bark.key: the server may not know it.',
  404: 'Check bark.server.',
  418: 'The server wants a login: set bark.server to https://USER:PASSWORD@HOST.',
};

/** Bark takes its key and IV as text: 12 characters of IV for GCM, whose tag is appended, and 16 for CBC. */
function encrypt(content: object, { encryptionKey, cipher: mode }: Config['bark']): object {
  const iv = randomBytes(mode === 'gcm' ? 9 : 12).toString('base64url');
  const cipher = createCipheriv(`aes-${encryptionKey.length * 8}-${mode}`, encryptionKey, iv);
  const parts = [cipher.update(JSON.stringify(content)), cipher.final()];
  if (mode === 'gcm') parts.push((cipher as CipherGCM).getAuthTag());
  return { ciphertext: Buffer.concat(parts).toString('base64'), iv };
}

export function barkChannel(config: Config['bark']): Channel {
  const push = (fields: object, signal: AbortSignal): Promise<void> =>
    callService(below(config.server, 'push'), {
      headers: JSON_BODY,
      body: JSON.stringify({ device_key: config.key, ...fields }),
      advice: ADVICE,
      signal,
    });
  function show(notice: Notice, level: string, signal: AbortSignal): Promise<void> {
    const { id, url } = notice;
    const content = { ...pushText(notice), id, url, group: 'Farhand', level };
    // The id also stays outside, where the server needs it to replace the earlier alert.
    return push(config.encryptionKey ? { id, ...encrypt(content, config) } : content, signal);
  }
  return {
    send: (notice, signal) => show(notice, notice.urgent ? 'timeSensitive' : 'active', signal),
    update: (notice, signal) => show(notice, 'passive', signal),
    retract: ({ id }, signal) => push({ id, delete: '1' }, signal),
  };
}
