import { apiUrl } from './api.ts';

const ANSWER_MS = 4000;

interface Listener<Message> {
  onMessage(message: Message): void;
  /** Called before each new attempt, with the number that have failed in a row. */
  onLost(failures: number): void;
  /** Returns true to deal with a close itself, in place of another attempt. */
  onClose(event: CloseEvent): boolean;
}

/** A WebSocket that is opened again when it closes or fails to answer, for as long as the page is visible. */
export class LastingSocket<Message> {
  readonly #path: string;
  readonly #listener: Listener<Message>;
  #socket?: WebSocket;
  #failures = 0;
  /** The one thing being waited for: an answer, the owner's next step or the next attempt. */
  #timer?: number;

  constructor(path: string, listener: Listener<Message>) {
    this.#path = path;
    this.#listener = listener;
  }

  /** Opens a fresh socket, whatever the old one claims to be. */
  open(): void {
    this.#failures = 0;
    this.#attempt();
  }

  close(): void {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  send(message: object): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  /** Counts the socket as lost unless `answered` is called soon. Opening does this too. */
  expectAnswer(): void {
    this.#after(ANSWER_MS, () => this.#lost());
  }

  answered(next?: { inMs: number; step(): void }): void {
    this.#failures = 0;
    clearTimeout(this.#timer);
    if (next) this.#after(next.inMs, next.step);
  }

  #attempt(): void {
    this.close();
    this.#socket = new WebSocket(`${location.origin.replace('http', 'ws')}${apiUrl(this.#path)}`);
    this.#socket.binaryType = 'arraybuffer';
    this.#socket.onmessage = ({ data }): void =>
      this.#listener.onMessage(typeof data === 'string' ? JSON.parse(data) : data);
    this.#socket.onclose = (event): void => {
      this.close();
      if (!this.#listener.onClose(event)) this.#lost();
    };
    this.expectAnswer();
  }

  #lost(): void {
    this.close();
    if (!document.hidden) this.#after(Math.min(150 * 2 ** this.#failures, 2000), () => this.#attempt());
    this.#listener.onLost(this.#failures++);
  }

  #after(delay: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delay);
  }
}
