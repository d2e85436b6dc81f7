import type { Work } from '../protocol/feed.ts';

const NONE: Work = { todos: [], subagents: [] };

/** Each session's `Work`. It changes too often for the shared state, so only those who watch that session get it. */
export class WorkBoard {
  readonly #work = new Map<string, Work>();
  readonly #watchers = new Set<{ sessionId: string; listener: (work: Work) => void }>();

  get(sessionId: string): Work {
    return this.#work.get(sessionId) ?? NONE;
  }

  change(sessionId: string, changes: Partial<Work>): void {
    const work = { ...this.get(sessionId), ...changes };
    if (JSON.stringify(work) === JSON.stringify(this.get(sessionId))) return;
    this.#work.set(sessionId, work);
    for (const watcher of this.#watchers) if (watcher.sessionId === sessionId) watcher.listener(work);
  }

  forget(sessionId: string): void {
    this.#work.delete(sessionId);
  }

  watch(sessionId: string, listener: (work: Work) => void): () => void {
    const watcher = { sessionId, listener };
    this.#watchers.add(watcher);
    return () => this.#watchers.delete(watcher);
  }

  isWatched(sessionId: string): boolean {
    return [...this.#watchers].some((watcher) => watcher.sessionId === sessionId);
  }
}
