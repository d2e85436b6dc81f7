import type { Buttons, Chat, Sending } from './chat.ts';

/** A message that is sent once and then edited in place. Of changes that pile up, only the last is shown. */
export class LiveMessage {
  id?: number;
  readonly #chat: Chat;
  readonly #sending: Sending;
  #wanted: [html: string, buttons: Buttons] = ['', []];
  #shown = '';
  #last: Promise<void> = Promise.resolve();

  constructor(chat: Chat, sending: Sending, id?: number) {
    this.#chat = chat;
    this.#sending = sending;
    this.id = id;
  }

  /** Resolves once this, or something later, is shown. */
  show(html: string, buttons: Buttons = []): Promise<void> {
    this.#wanted = [html, buttons];
    const shown = this.#last.then(() => this.#update());
    this.#last = shown.catch(() => {});
    return shown;
  }

  async #update(): Promise<void> {
    const [html, buttons] = this.#wanted;
    const wanted = JSON.stringify(this.#wanted);
    if (wanted === this.#shown) return;
    if (this.id) await this.#chat.edit(this.id, html, buttons);
    else this.id = await this.#chat.send(html, { ...this.#sending, buttons });
    this.#shown = wanted;
  }
}
