import { setTimeout as delay } from 'node:timers/promises';
import type { Update } from 'grammy/types';
import type { Api } from 'grammy/web';
import type { Core } from '../../core/core.ts';
import type { DeviceApi } from '../../core/device-api.ts';
import type { Summariser } from '../../core/summariser.ts';
import { type Access, botApi, explain, type Problem, retryAfterMs, within } from './bot-api.ts';
import { Chat } from './chat.ts';
import { MENU } from './commands.ts';
import { Conversation } from './conversation.ts';
import { Memory } from './memory.ts';
import type { Owner } from './owner.ts';

interface Parts {
  apiFor(deviceId: string): DeviceApi;
  summariser: Summariser;
}

const POLL_SECONDS = 30;
const HEARD = ['message', 'edited_message', 'callback_query'] as const;
const BACK_OFF_MS = [500, 1000, 2000, 5000, 10_000, 30_000];
/** Two pollers take turns at failing, so one good poll does not show that the other has gone. */
const CONFLICT_MS = 8000;
/** A message sent longer than this before the bot could be reached is not run. */
const STALE_MS = 60_000;

/** One bot's long poll. It hands the owner's updates to the conversation, and drops everyone else's. */
export class Bot {
  username?: string;
  problem?: Problem;
  /** Resolves once the first poll has worked or failed. */
  readonly tried: Promise<void>;
  readonly #core: Core;
  readonly #access: Access;
  readonly #api: Api;
  readonly #owner: Owner;
  readonly #parts: Parts;
  readonly #life = new AbortController();
  #conversation?: Conversation;
  #reachedAt = 0;

  constructor(core: Core, access: Access, owner: Owner, parts: Parts) {
    this.#core = core;
    this.#access = access;
    this.#api = botApi(access);
    this.#owner = owner;
    this.#parts = parts;
    this.followOwner();
    this.tried = new Promise((resolve) => void this.#poll(resolve));
  }

  followOwner(): void {
    const { device, userId } = this.#owner;
    if (device?.id === this.#conversation?.deviceId) return;
    this.#conversation?.close();
    this.#conversation = undefined;
    if (!device || !userId) return;
    const memory = new Memory(this.#core, `${this.#access.token.split(':')[0]} ${userId}`);
    const chat = new Chat(this.#access, userId, memory, this.#core.log);
    const { apiFor, summariser } = this.#parts;
    this.#conversation = new Conversation(
      { core: this.#core, chat, memory, api: apiFor(device.id), deviceId: device.id },
      summariser,
    );
    if (this.#reachedAt) this.#conversation.catchUp();
  }

  close(): void {
    this.#life.abort();
    this.#conversation?.close();
    this.#report(undefined);
  }

  async #poll(tried: () => void): Promise<void> {
    const { signal } = this.#life;
    let offset: number | undefined;
    let [failures, conflictUntil, polledAt] = [0, 0, 0];
    while (!signal.aborted) {
      let waitMs = 0;
      try {
        if (!this.username) await this.#introduce();
        // After a start or a fault the poll is short, so that its success shows at once.
        const timeout = !this.#reachedAt ? 0 : this.problem ? 2 : POLL_SECONDS;
        const asked = { offset, timeout, allowed_updates: HEARD };
        const updates = await this.#api.getUpdates(asked, within((timeout + 10) * 1000, signal));
        // A computer that slept was out of reach too, though no call failed.
        if (Date.now() - polledAt > STALE_MS) this.#reachedAt = 0;
        polledAt = Date.now();
        if (!this.#reachedAt) this.#conversation?.catchUp();
        else if (!updates.length) waitMs = 50;
        this.#reachedAt ||= Date.now();
        if (Date.now() > conflictUntil) {
          failures = 0;
          this.#report(undefined);
        }
        // Ids start again at random after a quiet week, so an offset is dropped once Telegram has taken it.
        offset = undefined;
        for (const update of updates) {
          offset = update.update_id + 1;
          await this.#hear(update).catch((error) => this.#core.log.error('A Telegram update failed', error));
        }
      } catch (error) {
        if (signal.aborted) break;
        this.#reachedAt = 0;
        const [asked, problem] = [retryAfterMs(error), explain(error)];
        if (problem.text.includes('polling')) conflictUntil = Date.now() + CONFLICT_MS;
        // One dropped connection is ordinary.
        if (asked !== 0 || failures > 0 || !this.username) this.#report(problem);
        waitMs = Math.max(asked ?? 2000, BACK_OFF_MS[Math.min(failures++, BACK_OFF_MS.length - 1)] ?? 0);
      }
      tried();
      if (waitMs) await delay(waitMs, undefined, { signal }).catch(() => {});
    }
    tried();
  }

  async #introduce(): Promise<void> {
    this.username = (await this.#api.getMe(within(10_000, this.#life.signal))).username;
    this.#api
      .setMyCommands(MENU, {}, within(10_000, this.#life.signal))
      .catch((error) => this.#core.log.error(`The bot’s command menu was not set. ${explain(error).text}`));
  }

  async #hear(update: Update): Promise<void> {
    const { message, edited_message: edited, callback_query: tap } = update;
    const [from, chat] = [(message ?? edited ?? tap)?.from, (message ?? edited ?? tap?.message)?.chat];
    if (this.#life.signal.aborted || !from || chat?.type !== 'private' || chat.id !== from.id) return;
    const code = message?.text?.match(/^\/start (\S+)$/)?.[1];
    if (code) await this.#owner.redeem(code, from.id);
    const stale = message !== undefined && message.date * 1000 < this.#reachedAt - STALE_MS;
    if (from.id === this.#owner.userId) this.#conversation?.hear(update, stale);
  }

  #report(problem: Problem | undefined): void {
    const { log, warn } = this.#core;
    if (problem && problem.text !== this.problem?.text) log.error(problem.text);
    this.problem = problem && { ...problem, text: log.mask(problem.text) };
    warn('telegram', this.problem && `${this.problem.text} ${this.problem.fix}`);
  }
}
