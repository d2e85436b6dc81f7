import { type Event, reduce, type State } from '../protocol/state.ts';
import type { Log } from './ports.ts';

type Listener = (event: Event) => void;

export class Store {
  state: State;
  readonly #log: Log;
  readonly #listeners = new Set<Listener>();
  readonly #unannounced: Event[] = [];

  constructor(state: State, log: Log) {
    this.state = state;
    this.#log = log;
  }

  /** Applies an event at once. Listeners hear events in order, also when one of them emits another. */
  emit(event: Event): void {
    this.state = reduce(this.state, event);
    if (this.#unannounced.push(event) > 1) return;
    for (const next of this.#unannounced) {
      for (const listener of this.#listeners) {
        try {
          listener(next);
        } catch (error) {
          this.#log.error(`A listener failed on ${next.type}`, error);
        }
      }
    }
    this.#unannounced.length = 0;
  }

  subscribe(listener: Listener): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}
