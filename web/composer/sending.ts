import { signal } from '@preact/signals';
import type { Message } from '../../src/protocol/messages.ts';
import { api, type Reply } from '../connection/api.ts';
import { applyEvent, state } from '../state/store.ts';
import { changeDraft, draftOf } from './drafts.ts';
import { sessionPath } from './steer.ts';

/** After this long a message may no longer be what the person wants to say, so it waits for a tap. */
const RETRY_FOR_MS = 60_000;
const RETRY_EVERY_MS = 700;
/** A restarted daemon needs a moment to find its sessions again. */
const UNKNOWN_RETRIES = 5;

type Attempt = 'sending' | 'retrying' | { problem: string };

/** How each unsent message is getting on. One from before a reload has no entry. */
export const attempts = signal<Record<string, Attempt | undefined>>({});

/** Each session's messages leave one after another, so that an outage cannot reorder them. */
const lastSent = new Map<string, Promise<void>>();

function mark(id: string, attempt: Attempt): void {
  attempts.value = { ...attempts.value, [id]: attempt };
}

export function dropUnsent(sessionId: string, id: string): void {
  changeDraft(sessionId, ({ unsent }) => ({ unsent: unsent.filter((other) => other.id !== id) }));
}

async function post(
  sessionId: string,
  body: { id: string; text: string },
  deadline: number,
): Promise<Reply<{ message: Message }>> {
  for (let unknownRetries = 0; ; ) {
    const reply = await api<{ message: Message }>('POST', `${sessionPath(sessionId)}/messages`, body);
    if (reply.ok || Date.now() > deadline) return reply;
    if (reply.status === 0 || reply.status === 503) unknownRetries = UNKNOWN_RETRIES;
    else if (![404, 409].includes(reply.status) || unknownRetries-- === 0) return reply;
    mark(body.id, 'retrying');
    await new Promise((resolve) => setTimeout(resolve, RETRY_EVERY_MS));
  }
}

/** Hands an unsent message to the daemon. Its id makes any number of tries one message. */
export function deliver(sessionId: string, id: string): void {
  const deadline = Date.now() + RETRY_FOR_MS;
  mark(id, 'sending');
  async function go(): Promise<void> {
    const body = draftOf(sessionId).value.unsent.find((other) => other.id === id);
    const reply = body && (await post(sessionId, body, deadline));
    if (!reply) return;
    if (!reply.ok) return mark(id, { problem: reply.message });
    // The live connection may be ahead of this reply, or still be down.
    if (!state.value.messages.some((other) => other.id === id))
      applyEvent({ type: 'message.changed', message: reply.body.message });
    dropUnsent(sessionId, id);
  }
  lastSent.set(sessionId, Promise.resolve(lastSent.get(sessionId)).then(go));
}

export function send(sessionId: string, text: string): void {
  const id = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36).padStart(7, '0')).join('');
  changeDraft(sessionId, ({ unsent }) => ({ unsent: [...unsent, { id, text }] }));
  deliver(sessionId, id);
}
