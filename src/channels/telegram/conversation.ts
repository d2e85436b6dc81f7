import { setTimeout as delay } from 'node:timers/promises';
import type { CallbackQuery, Message, Update } from 'grammy/types';
import { alertText } from '../../core/alert-text.ts';
import { ChannelError, type Notice } from '../../core/channel.ts';
import type { Summariser } from '../../core/summariser.ts';
import { FarhandError } from '../../protocol/errors.ts';
import type { Event } from '../../protocol/state.ts';
import { useChannel } from '../use-channel.ts';
import { Cards } from './cards.ts';
import { COMMANDS } from './commands.ts';
import { type Context, sessionOf } from './context.ts';
import { bold, escapeHtml, label, lines, sentence } from './html.ts';
import { Progress } from './progress.ts';
import { fileOf, Prompts } from './prompts.ts';
import { Replies } from './replies.ts';
import { NoTarget, Targets } from './targets.ts';
import { promptText, typedText } from './typed-text.ts';

/** Files sent together arrive as separate messages, within about this time of each other. */
const ALBUM_MS = 800;
const STALE = 'Farhand was not reachable when you sent this, so it was not run. Send it again if you still want it.';
const EDITED = 'An edit changes nothing here. Send the new text as a message of its own.';
const UNSAVED = 'Farhand cannot write to its disk, so this was not run. `farhand logs` has the details.';

/** Everything between Farhand and one owner. It ends when the owner's device is revoked. */
export class Conversation {
  readonly deviceId: string;
  readonly #context: Context;
  readonly #summariser: Summariser;
  readonly #cards: Cards;
  readonly #targets: Targets;
  readonly #prompts: Prompts;
  readonly #replies: Replies;
  readonly #progress: Progress;
  readonly #unsubscribe: () => void;
  readonly #albums = new Map<string, [Message, ...Message[]]>();
  /** Messages are taken up in order. Taps wait for none of them. */
  #last: Promise<unknown> = Promise.resolve();

  constructor(context: Context, summariser: Summariser) {
    this.deviceId = context.deviceId;
    this.#context = context;
    this.#summariser = summariser;
    this.#cards = new Cards(context);
    this.#targets = new Targets(context);
    this.#prompts = new Prompts(context, this.#targets);
    this.#replies = new Replies(context, summariser);
    this.#progress = new Progress(context);
    this.#unsubscribe = context.core.store.subscribe((event) => this.#follow(event));
    useChannel(context.core, 'telegram', { send: (notice, signal) => this.#notify(notice, signal) });
  }

  /** Does what a restart or a lost network left undone. */
  catchUp(): void {
    const { core, chat, memory } = this.#context;
    const standing = core.store.state.alerts.filter(({ resolved, quiet }) => !resolved && !quiet);
    const ids = [
      ...memory.kept.cards.map(({ requestId }) => requestId),
      ...standing.flatMap(({ requestIds }) => requestIds),
    ];
    for (const id of new Set(ids)) chat.background(this.#cards.catchUp(id));
  }

  hear({ update_id: id, message, edited_message: edited, callback_query: tap }: Update, stale: boolean): void {
    const { chat, memory } = this.#context;
    const taken = memory.take(id);
    if (taken === 'repeat') return;
    if (tap) chat.background(this.#tap(tap));
    if (edited?.text ?? edited?.caption) chat.say(EDITED, { replyTo: edited.message_id, silent: true });
    if (!message) return;
    const { message_id: replyTo, media_group_id: group, text } = message;
    if (taken === 'unsaved' || (stale && !/^\/(start|help)\b/.test(text ?? ''))) {
      chat.say(sentence(stale ? STALE : UNSAVED), { replyTo, silent: true });
      return;
    }
    if (group && this.#albums.get(group)?.push(message)) return;
    const album: [Message, ...Message[]] = [message];
    if (group) this.#albums.set(group, album);
    this.#last = this.#last.then(async () => {
      for (let count = 0; group && count < album.length; await delay(ALBUM_MS)) count = album.length;
      this.#albums.delete(group ?? '');
      if (!chat.closed) await this.#read(album).catch((error) => this.#refuse(error, replyTo));
    });
  }

  close(): void {
    this.#unsubscribe();
    this.#context.chat.close();
    useChannel(this.#context.core, 'telegram', undefined);
  }

  #follow(event: Event): void {
    if (event.type === 'request.ended')
      this.#context.chat.background(this.#cards.settle(event.outcome.requestId, event.outcome));
    else if (event.type === 'message.changed') this.#prompts.hear(event.message);
    else if (event.type === 'message.removed') this.#prompts.removed(event.id);
    else if (event.type === 'session.removed') this.#replies.forget(event.id);
    else if (event.type === 'session.changed') {
      this.#replies.hear(event.session);
      this.#progress.hear(event.session);
    }
  }

  async #notify(notice: Notice, signal: AbortSignal): Promise<void> {
    const { core, chat } = this.#context;
    const { requestIds, sessionIds, reminded } = notice;
    const tell = (
      { title, body }: Pick<Notice, 'title' | 'body'>,
      sessionId?: string,
      replyTo?: number,
    ): Promise<number> => chat.send(`${bold(title)}\n${escapeHtml(body)}`, { sessionId, replyTo, signal });
    const card = requestIds.map((id) => this.#cards.of(id)).find(Boolean);
    for (const id of requestIds) await this.#cards.show(id, signal);
    if (reminded && card) await tell(notice, this.#cards.request(card.requestId)?.sessionId, card.messageId);
    // Each session gets a message of its own, so that a reply has one place to go.
    for (const session of sessionIds.flatMap((id) => sessionOf(this.#context, id) ?? [])) {
      const stands = session.statusAt <= notice.at && !this.#replies.told(session);
      if (stands) await tell(alertText([{ session }], core.settings.current.alerts.summary), session.id);
    }
    if (!requestIds.length && !sessionIds.length) await tell(notice);
  }

  async #read(album: [Message, ...Message[]]): Promise<unknown> {
    const [message] = album;
    const { text, reply_to_message: replied } = message;
    if (text === undefined) {
      if (fileOf(message)) return this.#prompts.send(lines(...album.map(promptText)), album);
      if (message.pinned_message) return;
      throw new FarhandError('invalid', 'Farhand takes text, photos, videos and files.');
    }
    const [, name, rest = ''] = typedText(message, false).match(/^\/(\w+)(?:@\w+)?(?:\s+([\s\S]*))?$/) ?? [];
    if (name && !message.forward_origin) return this.#command(name.toLowerCase(), rest.trim(), replied?.message_id);
    if (replied && (await this.#cards.reply(replied.message_id, promptText(message)))) return;
    return this.#prompts.send(promptText(message), album);
  }

  async #command(name: string, rest: string, replyTo?: number): Promise<unknown> {
    const [run] = COMMANDS.get(name) ?? [];
    if (!run)
      throw new FarhandError(
        'invalid',
        `That is not a command here: /help lists them. \`//${name}\` sends it to the agent.`,
      );
    return run({
      ...this.#context,
      targets: this.#targets,
      cards: this.#cards,
      summariser: this.#summariser,
      rest,
      replyTo,
    });
  }

  async #tap({ id, data = '', message }: CallbackQuery): Promise<void> {
    const [kind, ...values] = data.split(':');
    const [value = ''] = values;
    const messageId = message?.message_id ?? 0;
    let toast: string | undefined;
    try {
      if (kind === 'card') toast = await this.#cards.tap(messageId, values);
      else if (kind === 'full') await this.#replies.sendOriginal(Number(value), messageId);
      else if (kind === 'aside') await this.#prompts.setDraftAside(value);
      else if (kind === 'model') await this.#command('model', value);
      else if (kind === 'target') {
        // Text that follows the tap must find the new target in place.
        const chosen = this.#last.then(() => this.#targets.tap(value));
        this.#last = chosen.catch(() => {});
        await chosen;
      }
    } catch (error) {
      if (error instanceof FarhandError && error.code === 'ended') toast = error.message;
      else this.#refuse(error, messageId);
    }
    this.#context.chat.acknowledge(id, toast && label(toast, 100));
  }

  #refuse(error: unknown, replyTo: number): void {
    const { core, chat } = this.#context;
    const known = error instanceof FarhandError || error instanceof ChannelError;
    if (!known) core.log.error('A Telegram message failed', error);
    const { message } = known ? error : new FarhandError('internal');
    const buttons = error instanceof NoTarget ? this.#targets.buttons() : [];
    chat.say(sentence(message), { replyTo, buttons });
  }
}
