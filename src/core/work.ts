import type { Subagent, Work } from '../protocol/feed.ts';

const KEPT_SUBAGENTS = 30;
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

  subagentStarted(sessionId: string, id: string, role: string, at: number): void {
    const { subagents } = this.get(sessionId);
    const known = subagents.find((other) => other.id === id);
    if (!known)
      this.change(sessionId, { subagents: [...subagents, { id, role, startedAt: at }].slice(-KEPT_SUBAGENTS) });
    else
      this.changeSubagent(
        sessionId,
        id,
        (known.endedAt ?? 0) < at ? { endedAt: undefined } : { startedAt: Math.min(known.startedAt, at) },
      );
  }

  /** Without an id, all of them have stopped. */
  subagentStopped(sessionId: string, at: number, id?: string): void {
    for (const other of this.get(sessionId).subagents) {
      if (other.id === (id ?? other.id) && other.startedAt <= at)
        this.changeSubagent(sessionId, other.id, { endedAt: other.endedAt ?? at });
    }
  }

  changeSubagent(sessionId: string, id: string, changes: Partial<Subagent>): void {
    const subagents = this.get(sessionId).subagents.map((other) =>
      other.id === id ? { ...other, ...changes } : other,
    );
    this.change(sessionId, { subagents });
  }
}
