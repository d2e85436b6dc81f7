import * as z from 'zod';
import { isQuiet } from '../../core/alerts.ts';
import { maskSecrets } from '../../core/mask.ts';
import type { Saved } from '../../core/ports.ts';
import type { Summariser } from '../../core/summariser.ts';
import { FarhandError } from '../../protocol/errors.ts';
import type { Session } from '../../protocol/sessions.ts';
import { summarise } from '../summaries.ts';
import { button, type Sending } from './chat.ts';
import { type Context, sessionUrl } from './context.ts';
import { bold, line, sessionName } from './html.ts';
import { markdownMessages } from './markdown.ts';

/** A reply that was summarised. */
const Original = z.object({ at: z.number(), sessionId: z.string(), text: z.string() });
type Original = z.infer<typeof Original>;

const KEPT_ORIGINALS = 30;
/** A longer reply comes as its start and a file. */
const PAGED_CHARACTERS = 30_000;

/** Sends the final reply of each turn in the sessions that the owner follows. */
export class Replies {
  readonly #context: Context;
  readonly #summariser: Summariser;
  readonly #originals: Saved<Original[]>;
  readonly #startedAt = Date.now();
  /** By session id. A summary takes a while, and must not be overtaken by the next reply. */
  readonly #latest = new Map<string, { at: number; sent: boolean; done?: Promise<unknown> }>();

  constructor(context: Context, summariser: Summariser) {
    this.#context = context;
    this.#summariser = summariser;
    this.#originals = context.core.savedList('telegram-originals', Original);
    for (const { id, repliedAt = 0 } of context.core.store.state.sessions)
      this.#latest.set(id, { at: repliedAt, sent: false });
  }

  hear(session: Session): void {
    const { id, repliedAt: at = 0 } = session;
    const { api, chat, memory } = this.#context;
    const before = this.#latest.get(id);
    if (at <= (before?.at ?? this.#startedAt)) return;
    const latest = { at, sent: memory.follows(id), done: before?.done };
    this.#latest.set(id, latest);
    if (!latest.sent) return;
    const sent = Promise.all([api.call<{ text: string }>('GET', sessionUrl(id, '/reply')), before?.done]).then(
      ([{ text }]) => this.#deliver(session, { at, sessionId: id, text: maskSecrets(text) }),
    );
    latest.done = sent.catch(() => (latest.sent = false));
    chat.background(sent);
  }

  /** Whether the reply that finished this session's turn has been sent, which makes an alert needless. */
  told({ id, status, statusText }: Session): boolean {
    return status === 'done' && statusText !== undefined && this.#latest.get(id)?.sent === true;
  }

  forget(sessionId: string): void {
    this.#latest.delete(sessionId);
  }

  async sendOriginal(at: number, replyTo: number): Promise<void> {
    const original = this.#originals.read().find((kept) => kept.at === at);
    if (!original) throw new FarhandError('not-found', 'That reply is no longer kept here. The app has it: /app');
    await this.#send('<b>Full text</b>', original.text, { sessionId: original.sessionId, replyTo });
  }

  async #deliver(session: Session, reply: Original): Promise<void> {
    const { settings, log } = this.#context.core;
    const { summaries, alerts } = settings.current;
    const sending = { sessionId: session.id, silent: session.muted || isQuiet(alerts.quiet, new Date()) };
    const heading = bold(sessionName(session));
    // The agent's own summariser would take a profile's or another agent's text to another provider.
    const own = !session.profile && session.agent === this.#summariser.agent;
    const wanted = summaries.enabled && (summaries.baseUrl || own);
    if (!wanted || reply.text.length <= summaries.over) return this.#send(heading, reply.text, sending);
    let summary: string;
    try {
      summary = maskSecrets(await summarise(reply.text, summaries, this.#summariser));
      this.#originals.write([...this.#originals.read(), reply].slice(-KEPT_ORIGINALS));
    } catch (error) {
      const why = log.mask((error as Error).message);
      log.error('A reply was not summarised', why);
      return this.#send(`${heading}\n<i>Not summarised. ${line(why, 100)}</i>`, reply.text, sending);
    }
    const buttons = [[button('Full text', `full:${reply.at}`)]];
    await this.#send(`${heading} · <i>Summary</i>`, summary, { ...sending, buttons });
  }

  /** Only the first message makes a sound, and only the last has the buttons. */
  async #send(heading: string, text: string, { buttons, ...sending }: Sending): Promise<void> {
    const { chat } = this.#context;
    const long = text.length > PAGED_CHARACTERS;
    const [first = '', ...rest] = markdownMessages(long ? text.slice(0, 3000) : text);
    const pages = [`${heading}\n${first}`, ...rest, ...(long ? ['<i>The whole reply is in the file below.</i>'] : [])];
    const sent = pages.map((page, index) =>
      chat.send(page, {
        ...sending,
        silent: sending.silent || index > 0,
        buttons: index === pages.length - 1 ? buttons : undefined,
      }),
    );
    await Promise.all(sent);
    if (long) await chat.sendFile('reply.md', Buffer.from(text), { ...sending, silent: true });
  }
}
