import { setTimeout as delay } from 'node:timers/promises';
import type { InlineKeyboardButton } from 'grammy/types';
import { type Api, GrammyError, InputFile } from 'grammy/web';
import { ChannelError } from '../../core/channel.ts';
import type { Log } from '../../core/ports.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { type Access, botApi, explain, retryAfterMs, rootOf, within } from './bot-api.ts';
import type { Memory } from './memory.ts';

export type Buttons = InlineKeyboardButton[][];

export interface Sending {
  buttons?: Buttons;
  /** Where a reply to this message goes. */
  sessionId?: string;
  replyTo?: number;
  silent?: boolean;
  signal?: AbortSignal;
}

export const button = (text: string, data: string): InlineKeyboardButton => ({ text, callback_data: data });

const HTML = { parse_mode: 'HTML', link_preview_options: { is_disabled: true } } as const;
const TIMEOUT_MS = { text: 15_000, file: 300_000 } as const;
const GIVE_UP_MS = 3_600_000;

/** The owner's chat. Messages leave in order, and wait out a 429 or a lost network. A failure is a `ChannelError`. */
export class Chat {
  readonly #life = new AbortController();
  readonly #access: Access;
  readonly #api: Api;
  readonly #id: number;
  readonly #memory: Memory;
  readonly #log: Log;
  #last: Promise<unknown> = Promise.resolve();
  #pausedUntil = 0;

  constructor(access: Access, id: number, memory: Memory, log: Log) {
    this.#access = access;
    this.#api = botApi(access);
    this.#id = id;
    this.#memory = memory;
    this.#log = log;
  }

  get closed(): boolean {
    return this.#life.signal.aborted;
  }

  /** Resolves with the message's id. */
  send(html: string, sending: Sending = {}): Promise<number> {
    const sent = this.#last.then(async () => {
      const { message_id: id } = await this.#persist(TIMEOUT_MS.text, sending.signal, (signal) =>
        this.#api.sendMessage(this.#id, html, { ...HTML, ...optionsOf(sending) }, signal),
      );
      return this.#linked(id, sending);
    });
    this.#last = sent.catch(() => {});
    return sent;
  }

  /** Sends without waiting, so that a 429 holds up none of what the owner asks for next. */
  say(html: string, sending?: Sending): void {
    this.background(this.send(html, sending));
  }

  /** Follows the messages before it, and holds up none that come after. */
  async sendFile(name: string, bytes: Uint8Array, sending: Sending = {}): Promise<number> {
    await this.#last;
    const { message_id: id } = await this.#persist(TIMEOUT_MS.file, sending.signal, (signal) =>
      this.#api.sendDocument(
        this.#id,
        new InputFile(bytes, name.replace(/[\p{Cc}";\\]/gu, '_')),
        optionsOf(sending),
        signal,
      ),
    );
    return this.#linked(id, sending);
  }

  async edit(id: number, html: string, buttons: Buttons = []): Promise<void> {
    await this.#persist(TIMEOUT_MS.text, undefined, (signal) =>
      this.#api
        .editMessageText(this.#id, id, html, { ...HTML, reply_markup: { inline_keyboard: buttons } }, signal)
        .catch((error) => {
          // It reads so already, or the owner has deleted it.
          if (!(error instanceof GrammyError && /not modified|to edit not found/.test(error.description))) throw error;
        }),
    );
  }

  /** Stops a button's spinner. Telegram refuses that for an old tap, which does no harm. */
  acknowledge(tapId: string, text?: string): void {
    this.#api.answerCallbackQuery(tapId, { text }, within(TIMEOUT_MS.text, this.#life.signal)).catch(() => {});
  }

  /** Telegram refuses this where the buttons have gone already, which does no harm. */
  dropButtons(id: number): void {
    this.#api.editMessageReplyMarkup(this.#id, id, {}, within(TIMEOUT_MS.text, this.#life.signal)).catch(() => {});
  }

  async fetchFile(fileId: string): Promise<Uint8Array> {
    const signal = AbortSignal.timeout(TIMEOUT_MS.file);
    const { file_path: path } = await this.#persist(TIMEOUT_MS.text, signal, (limit) =>
      this.#api.getFile(fileId, limit),
    );
    const bytes = await fetch(`${rootOf(this.#access)}/file/bot${this.#access.token}/${path}`, { signal })
      .then((response) => (response.ok ? response.arrayBuffer() : undefined))
      .catch(() => undefined);
    if (!bytes) throw new FarhandError('outside', 'Telegram did not hand the file over. Send it again.');
    return new Uint8Array(bytes);
  }

  /** For work that nobody waits for. */
  background(work: Promise<unknown>): void {
    work.catch(
      (error) => this.closed || this.#log.error('Telegram', error instanceof ChannelError ? error.message : error),
    );
  }

  close(): void {
    this.#life.abort();
  }

  #linked(id: number, { sessionId }: Sending): number {
    if (sessionId && !this.closed) this.#memory.link(id, sessionId);
    return id;
  }

  async #persist<Result>(
    timeoutMs: number,
    given: AbortSignal | undefined,
    call: (signal: ReturnType<typeof within>) => Promise<Result>,
  ): Promise<Result> {
    const signal = given ? AbortSignal.any([given, this.#life.signal]) : this.#life.signal;
    const giveUpAt = Date.now() + GIVE_UP_MS;
    let [backOffMs, why] = [0, 'Telegram did not answer in time.'];
    while (Date.now() < giveUpAt) {
      const waitMs = Math.max(backOffMs, this.#pausedUntil - Date.now());
      if (waitMs > 0) await delay(waitMs, undefined, { signal }).catch(() => {});
      if (signal.aborted) break;
      try {
        return await call(within(timeoutMs, signal));
      } catch (error) {
        const [asked, { text, fix }] = [retryAfterMs(error), explain(error)];
        why = this.#log.mask(`${text} ${fix}`);
        if (asked === undefined) throw new ChannelError(why);
        this.#pausedUntil = Math.max(this.#pausedUntil, Date.now() + asked);
        backOffMs = Math.min(backOffMs * 2 || 250, 15_000);
      }
    }
    throw new ChannelError(why, 0);
  }
}

function optionsOf({ buttons, replyTo, silent }: Sending): object {
  return {
    reply_markup: buttons?.length ? { inline_keyboard: buttons } : undefined,
    reply_parameters: replyTo ? { message_id: replyTo, allow_sending_without_reply: true } : undefined,
    disable_notification: silent || undefined,
  };
}
