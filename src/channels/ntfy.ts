import type { Channel, Notice } from '../core/channel.ts';
import type { Config } from '../protocol/config.ts';
import { below, callService, JSON_BODY, pushText, type ServiceCall } from './service-call.ts';

export interface Buttons {
  /** The ntfy actions that go on a notice. */
  actions(notice: Notice, signal: AbortSignal): Promise<object[]>;
  close(): void;
}

const ADVICE = {
  401: 'Check ntfy.token.',
  403: 'This topic needs an access token that may use it: set ntfy.token.',
  404: 'Check ntfy.server. Clearing an alert needs a recent server.',
  429: 'The server’s limit is used up; ntfy.sh takes 250 messages a day.',
};

export function ntfyAccess({ token }: Config['ntfy']): Pick<ServiceCall, 'headers' | 'advice'> {
  return { headers: token ? { authorization: `Bearer ${token}` } : {}, advice: ADVICE };
}

export function ntfyChannel(config: Config['ntfy'], buttons?: Buttons): Channel {
  const { server, topic } = config;
  const access = ntfyAccess(config);
  async function publish(notice: Notice, priority: number, signal: AbortSignal): Promise<void> {
    const { title, body: message } = pushText(notice);
    const body = JSON.stringify({
      topic,
      sequence_id: notice.id,
      title,
      message,
      priority,
      click: notice.url,
      actions: await buttons?.actions(notice, signal),
    });
    await callService(below(server, ''), { ...access, headers: { ...access.headers, ...JSON_BODY }, body, signal });
  }
  return {
    send: (notice, signal) => publish(notice, notice.urgent ? 4 : 3, signal),
    update: (notice, signal) => publish(notice, 2, signal),
    retract: ({ id }, signal) =>
      callService(below(server, `${topic}/${id}/clear`), { ...access, method: 'PUT', signal }),
    close: () => buttons?.close(),
  };
}

/** Where buttons post. It follows from the topic, so that a private server can grant access to it by name. */
export const replyTopic = (topic: string): string => `${topic.slice(0, 58)}-reply`;
