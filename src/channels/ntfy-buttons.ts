import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { createInterface, type Interface } from 'node:readline';
import { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { wholeText } from '../core/alert-text.ts';
import type { Notice } from '../core/channel.ts';
import type { Core } from '../core/core.ts';
import type { Config } from '../protocol/config.ts';
import type { Request } from '../protocol/requests.ts';
import { type Buttons, ntfyAccess, replyTopic } from './ntfy.ts';
import { below, callService, openService, Refusal, withoutLogin } from './service-call.ts';

const ACTOR = { id: 'ntfy', name: 'an ntfy button' };
const LABELS = { allow: 'Allow', deny: 'Deny' } as const;
type Action = keyof typeof LABELS;
const ACTIONS = Object.keys(LABELS) as Action[];
const WARNING = 'ntfy-buttons';
/** A press counts for this long, by the server's clock: enough for a restart, too short to surprise anyone. */
const FRESH = '60s';
/** ntfy sends a keepalive every 45 s, so a stream that is silent for longer is dead. */
const SILENCE_MS = 100_000;
const RETRY_MS = [1000, 5000, 15_000, 30_000];
const Line = z.object({ event: z.string(), message: z.string().optional() });

/**
 * Allow and Deny with no inbound port: a button posts a token to a second topic, which is read while one can count.
 * A token signs one answer to one request as it was shown. A request ends once, and takes its tokens with it.
 */
export class NtfyButtons implements Buttons {
  readonly #core: Core;
  readonly #config: Config['ntfy'];
  readonly #address: string;
  readonly #unsubscribe: () => void;
  #key?: string;
  #awaited: Request[] = [];
  #listening?: AbortController;
  #mayPost = false;

  constructor(core: Core, config: Config['ntfy']) {
    this.#core = core;
    this.#config = config;
    this.#address = below(config.server, replyTopic(config.topic));
    this.#unsubscribe = core.store.subscribe(({ type }) => /^(request|alert)\./.test(type) && this.#follow());
    this.#follow();
  }

  async actions({ answerable, body }: Notice, signal: AbortSignal): Promise<object[]> {
    if (!answerable || !(await this.#phoneMayPost(signal))) return [];
    // No `clear`: the alert goes once the agent has the answer, not when the button is pressed.
    return ACTIONS.map((action) => ({
      action: 'http',
      label: LABELS[action],
      url: withoutLogin(this.#address),
      method: 'POST',
      body: this.#token(answerable, body, action),
    }));
  }

  close(): void {
    this.#unsubscribe();
    this.#listening?.abort();
    this.#core.warn(WARNING, undefined);
  }

  /** Every subscriber can read a button, so it carries no login, and the server must take it without one. */
  async #phoneMayPost(signal: AbortSignal): Promise<boolean> {
    if (this.#mayPost) return true;
    try {
      await callService(withoutLogin(this.#address), { body: 'check', headers: { cache: 'no' }, signal });
      this.#mayPost = true;
      this.#core.warn(WARNING, undefined);
    } catch (error) {
      if (!(error instanceof Refusal) || error.retryAfterMs !== undefined) throw error;
      const fix = 'On that server, run `ntfy access everyone "*-reply" write-only`.';
      this.#core.warn(WARNING, `ntfy alerts have no buttons, because the server would refuse a press. ${fix}`);
    }
    return this.#mayPost;
  }

  #token(requestId: string, shown: string | undefined, action: Action): string {
    if (!this.#key) {
      const saved = this.#core.savedList('button-keys', z.string());
      const [key = randomBytes(32).toString('base64url')] = saved.read();
      saved.write([key]);
      this.#key = key;
    }
    const signed = JSON.stringify([this.#address, this.#config.topic, requestId, shown, action]);
    return createHmac('sha256', this.#key).update(signed).digest('base64url');
  }

  #follow(): void {
    const { requests, alerts } = this.#core.store.state;
    const told = (id: string): boolean => alerts.some(({ requestIds }) => requestIds.join() === id);
    const before = new Set(this.#awaited.map(({ id }) => id));
    this.#awaited = requests.filter((request) => told(request.id) && wholeText(request));
    if (this.#awaited.length && this.#awaited.every(({ id }) => before.has(id))) return;
    this.#listening?.abort();
    if (!this.#awaited.length) return;
    // A request that returns after a restart may have been pressed meanwhile, which only a new stream tells.
    this.#listening = new AbortController();
    void this.#listen(this.#listening.signal);
  }

  async #listen(signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      try {
        for await (const { event, message } of this.#replies(signal)) {
          if (event === 'open' && this.#mayPost) this.#core.warn(WARNING, undefined);
          else if (event === 'keepalive') failures = 0;
          else if (event === 'message' && message) this.#press(message);
        }
      } catch (error) {
        const why = this.#core.log.mask((error as Error).message);
        if (!signal.aborted && failures >= 2) this.#core.warn(WARNING, `ntfy buttons are not being heard. ${why}`);
      }
      await delay(RETRY_MS[failures] ?? RETRY_MS.at(-1), undefined, { ref: false });
    }
  }

  async *#replies(stop: AbortSignal): AsyncGenerator<z.infer<typeof Line>> {
    const stream = new AbortController();
    const end = (): void => stream.abort();
    const silence = setTimeout(end, SILENCE_MS).unref();
    stop.addEventListener('abort', end);
    let lines: Interface | undefined;
    try {
      const call = { ...ntfyAccess(this.#config), method: 'GET', signal: stream.signal };
      const { body } = await openService(`${below(this.#address, 'json')}?since=${FRESH}`, call);
      lines = createInterface(Readable.from(body ?? []).on('error', end));
      for await (const line of lines) {
        if (stop.aborted) return;
        silence.refresh();
        yield Line.parse(JSON.parse(line));
      }
    } finally {
      lines?.close();
      clearTimeout(silence);
      stop.removeEventListener('abort', end);
      end();
    }
  }

  #press(message: string): void {
    const given = Buffer.from(message);
    for (const request of this.#awaited) {
      const action = ACTIONS.find((action) => {
        const wanted = Buffer.from(this.#token(request.id, wholeText(request), action));
        return given.length === wanted.length && timingSafeEqual(given, wanted);
      });
      if (!action) continue;
      this.#core.requests
        .decide(request.id, { action }, ACTOR)
        .catch((error) => this.#core.log.error('An ntfy button failed', error));
    }
  }
}
