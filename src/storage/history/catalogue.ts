import { statSync } from 'node:fs';
import { constants, getPriority, setPriority } from 'node:os';
import { setImmediate as breathe } from 'node:timers/promises';
import type { HistoryFormat } from '../../core/transcripts.ts';
import { errorCode, readIfThere, writePrivate } from '../../system/files.ts';
import { lineJson } from '../../system/lines.ts';
import type { Ledger } from './ledger.ts';
import { isCurrent, readOn, type Source, type Summary } from './summary.ts';

/** Raise it when lines are digested differently, and every transcript is read again. */
const VERSION = 1;
const MUCH_BYTES = 32 * 1024 * 1024;
const SAVE_EVERY_MS = 10_000;

/** Each agent's name, and its folders. */
export type Homes = [agent: string, folders: string[]][];

/** A summary of every transcript on disk. Its file is a cache: whatever that lacks is read again. */
export class Catalogue {
  /** By path. */
  readonly summaries: Map<string, Summary>;
  unreadable = 0;
  readonly #path: string;
  readonly #ledger: Ledger;
  readonly #formats: Map<string, HistoryFormat>;
  #changed = false;
  #savedAt = 0;

  constructor(path: string, ledger: Ledger, formats: Map<string, HistoryFormat>) {
    this.#path = path;
    this.#ledger = ledger;
    this.#formats = formats;
    const bytes = readIfThere(path);
    const cache = (bytes && lineJson({ bytes })) as { version: number; summaries: Summary[] } | undefined;
    const usable = cache?.version === VERSION && Array.isArray(cache.summaries);
    this.summaries = new Map(usable ? cache.summaries.map((kept) => [kept.path, kept]) : []);
  }

  /** The sessions' own transcripts, by session id. Of two with one id, the more recently active counts. */
  sessions(): Map<string, Summary> {
    const own = [...this.summaries.values()].filter(({ subagent }) => !subagent);
    return new Map(own.sort((a, b) => (a.activeAt ?? 0) - (b.activeAt ?? 0)).map((one) => [one.sessionId, one]));
  }

  /** One session, without waiting for its turn in a scan. */
  async peek(homes: Homes, sessionId: string): Promise<Summary | undefined> {
    const [source] = this.#sources(homes, sessionId).filter(({ subagent }) => !subagent);
    const known = source && this.summaries.get(source.path);
    return source && (isCurrent(known, source) ? known : readOn(source, known));
  }

  async scan(homes: Homes): Promise<void> {
    this.unreadable = 0;
    const sources = this.#sources(homes);
    const present = new Set(sources.map(({ path }) => path));
    for (const path of this.summaries.keys()) {
      if (!present.has(path)) this.#changed = this.summaries.delete(path);
    }
    const due = sources.filter((source) => !isCurrent(this.summaries.get(source.path), source));
    const unread = due.reduce((sum, { path, stats }) => sum + stats.size - (this.summaries.get(path)?.size ?? 0), 0);
    const low = constants.priority.PRIORITY_BELOW_NORMAL;
    if (unread > MUCH_BYTES && getPriority() < low) setPriority(low);

    // The oldest first, so that a call counts for its own session and not for a fork. Sub-agents need their session.
    const born = ({ stats }: Source): number => stats.birthtimeMs || stats.mtimeMs;
    due.sort((a, b) => Number(a.subagent) - Number(b.subagent) || born(a) - born(b));
    let sessions: Map<string, Summary> | undefined;
    for (const source of due) {
      if (source.subagent) sessions ??= this.sessions();
      await this.#read(source, sessions?.get(source.sessionId)?.cwd);
      if (Date.now() - this.#savedAt > SAVE_EVERY_MS) this.save();
      await breathe();
    }
    if (unread > MUCH_BYTES) this.save();
  }

  save(): void {
    if (!this.#changed) return;
    // The ledger first: a call that it lacks would never be read again.
    this.#ledger.save();
    writePrivate(this.#path, JSON.stringify({ version: VERSION, summaries: [...this.summaries.values()] }));
    this.#changed = false;
    this.#savedAt = Date.now();
  }

  async #read(source: Source, sessionCwd: string | undefined): Promise<void> {
    try {
      const summary = await readOn(source, this.summaries.get(source.path), (call, cwd) =>
        this.#ledger.count({ ...call, cwd: sessionCwd ?? cwd ?? '' }),
      );
      this.summaries.set(source.path, summary);
      this.#changed = true;
    } catch (error) {
      this.#noteUnreadable(error);
    }
    this.#ledger.save();
  }

  #noteUnreadable(error: unknown): void {
    if (!errorCode(error)) throw error;
    this.unreadable++;
  }

  #sources(homes: Homes, only?: string): Source[] {
    const sources: Source[] = [];
    for (const [agent, folders] of homes) {
      const format = this.#formats.get(agent);
      if (!format) continue;
      for (const file of folders.flatMap((folder) => format.list(folder))) {
        if (only !== undefined && file.sessionId !== only) continue;
        try {
          const stats = statSync(file.path, { throwIfNoEntry: false });
          if (stats) sources.push({ ...file, agent, format, stats });
        } catch (error) {
          this.#noteUnreadable(error);
        }
      }
    }
    return sources;
  }
}
