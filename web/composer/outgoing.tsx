import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { FeedEntry } from '../../src/protocol/feed.ts';
import type { Message } from '../../src/protocol/messages.ts';
import type { Session } from '../../src/protocol/sessions.ts';
import { api, change } from '../connection/api.ts';
import { now } from '../state/clock.ts';
import { may, state } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Prose, Text } from '../ui/text.tsx';
import { TextSheet } from '../ui/text-sheet.tsx';
import { toast } from '../ui/toast.tsx';
import { addToDraft, draftOf } from './drafts.ts';
import { attempts, deliver, dropUnsent, send } from './sending.ts';
import { sessionPath } from './steer.ts';

/** How long a delivered message is shown: as a word once the feed has it, and whole until then. */
const DELIVERED_MS = { word: 5000, whole: 60_000 } as const;

const WAITS_FOR: Partial<Record<Session['route'] & string, string>> = {
  'turn-end': 'It goes when this turn ends.',
  none: 'It goes after the next turn at the desk.',
};

type Actions = Record<string, (() => unknown) | undefined>;

function Bubble(props: { text?: string; status: string; note?: string; actions?: Actions }): VNode {
  const { text, status, note, actions = {} } = props;
  return (
    <li data-status={status}>
      {text && (
        <p class="clamp">
          <Text text={text.slice(0, 500)} />
        </p>
      )}
      <small role="status">
        <b>{status}</b>
        {note && <Prose text={` · ${note}`} />}
      </small>
      {may('control') &&
        Object.entries(actions).map(
          ([label, action]) =>
            action && (
              <Button key={label} look="quiet" onClick={action}>
                {label}
              </Button>
            ),
        )}
    </li>
  );
}

const pathOf = ({ sessionId, id }: Message): string => `${sessionPath(sessionId)}/messages/${id}`;

/** The live state carries only the start of a long message. */
async function whole(message: Message): Promise<Message | undefined> {
  if (!message.cut) return message;
  const reply = await api<{ messages: Message[] }>('GET', `${sessionPath(message.sessionId)}/messages`);
  if (!reply.ok) toast(reply.message, 'problem');
  return reply.ok ? reply.body.messages.find(({ id }) => id === message.id) : undefined;
}

async function sendAgain(message: Message): Promise<void> {
  const found = await whole(message);
  if (found && (await change('DELETE', pathOf(message)))) send(message.sessionId, found.text);
}

function isInFeed({ id, text, sentAt = 0 }: Message, entries: FeedEntry[]): boolean {
  const gist = (some: string): string => some.slice(0, 200).replace(/[^\p{L}\p{N}]/gu, '');
  return entries.some(
    (entry) =>
      entry.at > sentAt - 1000 &&
      ((entry.type === 'prompt' && gist(entry.text).includes(gist(text).slice(0, 40))) ||
        (entry.type === 'notice' && entry.text.includes(id))),
  );
}

function Delivered({ message, entries }: { message: Message; entries: FeedEntry[] }): VNode | null {
  const age = now.value - (message.sentAt ?? 0);
  if (age > DELIVERED_MS.whole) return null;
  if (!isInFeed(message, entries)) return <Bubble text={message.text} status="Delivered" />;
  return age < DELIVERED_MS.word ? <Bubble status="Delivered" /> : null;
}

function Unsent({ sessionId, id, text }: Record<'sessionId' | 'id' | 'text', string>): VNode {
  const attempt = attempts.value[id];
  if (typeof attempt === 'string')
    return <Bubble text={text} status="Sending" note={attempt === 'retrying' ? 'Waiting for your computer…' : ''} />;
  const drop = (): void => dropUnsent(sessionId, id);
  const actions = {
    'Send again': () => deliver(sessionId, id),
    Edit: () => [addToDraft(sessionId, text), drop()],
    Dismiss: drop,
  };
  return <Bubble text={text} status="Not sent" note={attempt?.problem} actions={actions} />;
}

/** A session's messages, from the tap on Send until the feed has them. */
export function Outgoing({ session, entries }: { session: Session; entries: FeedEntry[] }): VNode {
  const [editing, setEditing] = useState<Message>();
  const messages = state.value.messages.filter(({ sessionId }) => sessionId === session.id);
  const { unsent } = draftOf(session.id).value;
  const taken = unsent.filter(({ id }) => messages.some((message) => message.id === id));
  useEffect(() => {
    for (const { id } of taken) dropUnsent(session.id, id);
  });
  const lastDelivered = messages.findLast(({ status }) => status === 'delivered');

  function row(message: Message): VNode | false {
    const { id, text, status, note, behindDraft, behindMenu } = message;
    if (status === 'delivered')
      return message === lastDelivered && <Delivered key={id} message={message} entries={entries} />;
    if (status === 'sending') return <Bubble key={id} text={text} status="Sending" />;
    const remove = (): unknown => change('DELETE', pathOf(message));
    if (status === 'failed') {
      const actions = { 'Send again': session.route && (() => sendAgain(message)), Dismiss: remove };
      return <Bubble key={id} text={text} status="Failed" note={note} actions={actions} />;
    }
    const actions = {
      'Set the draft aside': behindDraft ? () => change('PATCH', pathOf(message), { setDraftAside: true }) : undefined,
      'Close the menu': behindMenu ? () => change('PATCH', pathOf(message), { closeMenu: true }) : undefined,
      Edit: async () => setEditing(await whole(message)),
      Cancel: remove,
    };
    const why = note ?? WAITS_FOR[session.route ?? 'none'];
    return <Bubble key={id} text={text} status="Queued" note={why} actions={actions} />;
  }
  async function save(message: Message, text: string): Promise<string | undefined> {
    const reply = await api('PATCH', pathOf(message), { text });
    return reply.ok ? undefined : reply.message;
  }
  return (
    <>
      <ul class="outgoing" aria-label="Your messages">
        {messages.map(row)}
        {unsent.map((item) => !taken.includes(item) && <Unsent key={item.id} sessionId={session.id} {...item} />)}
      </ul>
      {editing && (
        <TextSheet
          multiline
          title="Edit the queued message"
          label="Text"
          text={editing.text}
          onSave={(text) => save(editing, text)}
          onClose={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
