import { createHmac } from 'node:crypto';
import type { Channel } from '../core/channel.ts';
import type { Config } from '../protocol/config.ts';
import { callService, JSON_BODY } from './service-call.ts';

export function webhookChannel({ url, secret }: Config['webhook']): Channel {
  const post =
    (event: string): Channel['send'] =>
    (alert, signal) => {
      const body = JSON.stringify({ event, alert });
      const timestamp = String(Math.floor(Date.now() / 1000));
      // The time is signed too, so that a receiver can refuse a recording.
      const signature = createHmac('sha256', secret).update(`${timestamp}.${body}`).digest('hex');
      const headers = {
        ...JSON_BODY,
        'x-farhand-timestamp': timestamp,
        ...(secret && { 'x-farhand-signature': `sha256=${signature}` }),
      };
      return callService(url, { headers, body, signal });
    };
  return { send: post('alert'), retract: post('resolved') };
}
