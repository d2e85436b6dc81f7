import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { Message, MessageText, NewMessage } from '../../protocol/messages.ts';
import { Steering } from '../../protocol/sessions.ts';
import { type Route, route } from '../route.ts';

export function steeringRoutes({ helms, messages, sessions, record }: Core): Route[] {
  const own = ({ id, item }: Record<'id' | 'item', string>): Message => {
    const message = messages.get(item);
    if (message?.sessionId !== id) throw new FarhandError('not-found', 'This session has no such message.');
    return message;
  };
  return [
    route({
      method: 'GET',
      url: '/api/sessions/:id/messages',
      role: 'watch',
      summary: 'A session’s waiting and recent messages',
      returns: z.object({ messages: z.array(Message) }),
      handle: ({ params }) => ({ messages: messages.of(params.id) }),
    }),
    route({
      method: 'POST',
      url: '/api/sessions/:id/messages',
      role: 'control',
      summary: 'Send a session a message',
      body: NewMessage,
      returns: z.object({ message: Message, route: Steering.shape.route }),
      async handle({ params: { id }, body, caller }) {
        await sessions.find(id);
        const retried = body.id !== undefined && messages.get(body.id) && own({ id, item: body.id });
        const message = retried || helms.of(id).send(body, caller);
        if (!retried) record(caller, 'message.send', { sessionId: id, detail: message.text });
        return { message, route: sessions.get(id)?.route };
      },
    }),
    route({
      method: 'PATCH',
      url: '/api/sessions/:id/messages/:item',
      role: 'control',
      summary: 'Change a queued message, or clear away the draft or menu that it waits for',
      body: z.strictObject({
        text: MessageText.optional(),
        setDraftAside: z.boolean().optional(),
        closeMenu: z.boolean().optional(),
      }),
      async handle({ params, body, caller }) {
        const { id, behindDraft, behindMenu } = own(params);
        if (body.text) {
          helms.find(params.id)?.check(body.text);
          messages.edit(id, body.text);
        }
        if (body.closeMenu && behindMenu) await helms.of(params.id).closeMenu();
        if (body.setDraftAside && behindDraft) await helms.of(params.id).setDraftAside();
        record(caller, 'message.change', { sessionId: params.id, detail: body.text ?? 'Made way in the terminal' });
        return { message: messages.get(id) };
      },
    }),
    route({
      method: 'DELETE',
      url: '/api/sessions/:id/messages/:item',
      role: 'control',
      summary: 'Cancel a queued message, or dismiss a failed one',
      handle({ params, caller }) {
        messages.remove(own(params).id);
        record(caller, 'message.cancel', { sessionId: params.id });
      },
    }),
    route({
      method: 'POST',
      url: '/api/sessions/:id/stop',
      role: 'approve',
      summary: 'Interrupt the turn',
      async handle({ params: { id }, caller }) {
        await sessions.find(id);
        await helms.of(id).stop(caller);
        record(caller, 'session.stop', { sessionId: id });
        return { session: sessions.get(id) };
      },
    }),
    route({
      method: 'PATCH',
      url: '/api/sessions/:id/steering',
      role: 'approve',
      summary: 'Pause or resume a session, or switch its step mode',
      body: z.strictObject({ paused: z.boolean().optional(), step: z.boolean().optional() }),
      async handle({ params: { id }, body, caller }) {
        await sessions.find(id);
        helms.of(id).set(body);
        record(caller, 'session.steer', { sessionId: id, detail: JSON.stringify(body) });
        return { session: sessions.get(id) };
      },
    }),
  ];
}
