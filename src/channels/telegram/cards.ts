import { setTimeout as delay } from 'node:timers/promises';
import { FarhandError } from '../../protocol/errors.ts';
import { outcomeText } from '../../protocol/outcome-text.ts';
import type { Answer, Decision, Outcome, Request } from '../../protocol/requests.ts';
import { cardButtons, cardStep, cardText, isTooLarge } from './card-text.ts';
import type { Context } from './context.ts';
import { bold, line, lines } from './html.ts';
import { LiveMessage } from './live-message.ts';
import type { Card } from './memory.ts';

const ICONS: Partial<Record<Outcome['result'], string>> = { allowed: '✅', denied: '🚫' };
/** Time for held hooks to come back after a restart. */
const RETURN_MS = 5000;
const ENDED = 'That request has already ended, so nothing was changed.';

/** The message of each request, from its buttons to its outcome. */
export class Cards {
  readonly #context: Context;
  readonly #returnedBy = performance.now() + RETURN_MS;
  /** By request id. */
  readonly #showing = new Map<string, Promise<void>>();
  readonly #messages = new Map<string, LiveMessage>();

  constructor(context: Context) {
    this.#context = context;
  }

  of(requestId: string): Card | undefined {
    return this.#context.memory.kept.cards.find((card) => card.requestId === requestId);
  }

  /** Sends a request's message, unless it has one or has ended. */
  show(requestId: string, signal?: AbortSignal): Promise<void> {
    const showing =
      this.#showing.get(requestId) ?? this.#send(requestId, signal).finally(() => this.#showing.delete(requestId));
    this.#showing.set(requestId, showing);
    return showing;
  }

  /** Does what a restart or a lost network left undone for a request. */
  async catchUp(requestId: string): Promise<void> {
    await this.#returned(requestId);
    await (this.request(requestId) ? this.show(requestId) : this.settle(requestId));
  }

  /** Shows how a request ended. With no outcome on record, it only says that it has. */
  async settle(requestId: string, outcome = this.outcome(requestId)): Promise<void> {
    await this.#showing.get(requestId)?.catch(() => {});
    const card = this.of(requestId);
    if (!card) return;
    const icon = (outcome && ICONS[outcome.result]) ?? '↩';
    const verdict = `${icon} ${bold(outcome ? outcomeText(outcome) : 'No longer open')}`;
    const html = card.html.replace(/\n\n<i>[^\n]*<\/i>$/, '');
    await this.#message(card).show(`${html}\n\n${lines(verdict, outcome?.detail && line(outcome.detail, 220))}`);
    this.#messages.delete(requestId);
    this.#keep(requestId, []);
  }

  outcome(requestId: string): Outcome | undefined {
    const { store, requests } = this.#context.core;
    return store.state.outcomes.find((outcome) => outcome.requestId === requestId) ?? requests.outcome(requestId);
  }

  request(requestId: string): Request | undefined {
    return this.#context.core.store.state.requests.find(({ id }) => id === requestId);
  }

  /** Returns a word for the tap's toast. */
  async tap(messageId: number, [action, first, second]: string[]): Promise<string | undefined> {
    const card = await this.#at(messageId);
    if (!card) {
      // A card is sent again when Telegram's answer is lost, so this may be a copy of one that is still open.
      this.#context.chat.dropButtons(messageId);
      return 'Those buttons are out of date, so nothing was changed. /status shows what is open.';
    }
    if (action === 'deny' || action === 'terminal') return this.#decide(card, { action });
    if (action === 'allow') return this.#decide(card, { action, suggestion: first ? Number(first) : undefined });
    const request = this.request(card.requestId);
    if (!request) return ENDED;
    const { answers, ticked } = card;
    const question = request.questions?.[answers.length];
    if (!question || Number(first) !== answers.length) return undefined;
    if (action === 'back') return this.#step(request, { ...card, answers: answers.slice(0, -1), ticked: [] });
    if (action === 'done') return ticked.length ? this.#answer(request, card, { options: ticked }) : 'Tick an option.';
    const option = Number(second);
    if (!question.multiSelect) return this.#answer(request, card, { options: [option] });
    const toggled = ticked.includes(option) ? ticked.filter((other) => other !== option) : [...ticked, option];
    return this.#step(request, { ...card, ticked: toggled.sort((a, b) => a - b) });
  }

  /** Takes a reply to a card as an answer or a denial's note. Returns false when the message is no card. */
  async reply(messageId: number, text: string): Promise<boolean> {
    const card = await this.#at(messageId);
    if (!card) return false;
    const request = this.request(card.requestId);
    if (!request) throw new FarhandError('ended', ENDED);
    if (request.kind === 'question') await this.#answer(request, card, { options: card.ticked, text });
    else if (request.capabilities.includes('note')) await this.#decide(card, { action: 'deny', note: text });
    else throw new FarhandError('invalid', 'This request takes no written answer, so nothing was sent.');
    return true;
  }

  async #send(requestId: string, signal?: AbortSignal): Promise<void> {
    const { api, chat } = this.#context;
    let request = this.request(requestId);
    if (!request || this.of(requestId)) return;
    if (request.deferredBytes && !isTooLarge(request))
      ({ request } = await api.call<{ request: Request }>('GET', urlOf(requestId)));
    const { html, pages = [], file } = cardText(request);
    const sending = { sessionId: request.sessionId, signal };
    const above: number[] = [];
    for (const page of pages) above.push(await chat.send(page, { ...sending, silent: true }));
    const replyTo = file && (await chat.sendFile(file.name, Buffer.from(file.text), { ...sending, silent: true }));
    if (replyTo) above.push(replyTo);
    const blank = { answers: [], ticked: [] };
    const buttons = cardButtons(request, blank);
    const messageId = await chat.send(html + cardStep(request, blank), { ...sending, buttons, replyTo });
    this.#keep(requestId, [{ requestId, messageId, above, html, ...blank }]);
  }

  /** A tap can overtake the reply that names its message. */
  async #at(messageId: number): Promise<Card | undefined> {
    const find = (): Card | undefined =>
      this.#context.memory.kept.cards.find((card) => [card.messageId, ...card.above].includes(messageId));
    if (!find()) await Promise.allSettled(this.#showing.values());
    const card = find();
    if (card) await this.#returned(card.requestId);
    return find();
  }

  async #returned(requestId: string): Promise<void> {
    while (performance.now() < this.#returnedBy && !this.request(requestId) && !this.outcome(requestId))
      await delay(50);
  }

  #answer(request: Request, card: Card, answer: Answer): Promise<string | undefined> {
    const answers = [...card.answers, answer];
    if (answers.length === request.questions?.length) return this.#decide(card, { action: 'allow', answers });
    return this.#step(request, { ...card, answers, ticked: [] });
  }

  async #step(request: Request, card: Card): Promise<undefined> {
    this.#keep(card.requestId, [card]);
    await this.#message(card).show(card.html + cardStep(request, card), cardButtons(request, card));
  }

  async #decide({ requestId }: Card, decision: Decision): Promise<string> {
    const { outcome } = await this.#context.api.call<{ outcome: Outcome }>(
      'POST',
      `${urlOf(requestId)}/decision`,
      decision,
    );
    return outcomeText(outcome);
  }

  #message({ requestId, messageId }: Card): LiveMessage {
    const message = this.#messages.get(requestId) ?? new LiveMessage(this.#context.chat, {}, messageId);
    this.#messages.set(requestId, message);
    return message;
  }

  #keep(requestId: string, replacement: Card[]): void {
    const { memory } = this.#context;
    memory.change({ cards: [...memory.kept.cards.filter((card) => card.requestId !== requestId), ...replacement] });
  }
}

const urlOf = (requestId: string): string => `/api/requests/${encodeURIComponent(requestId)}`;
