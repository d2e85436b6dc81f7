import { existsSync, type FSWatcher, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { isAlive } from '../../system/processes.ts';
import { watchQuietly } from '../../system/tail.ts';
import { Id } from './payload.ts';

/** What a running Claude Code says of itself in `sessions/<pid>.json`. Old versions give no status. */
const Entry = z.object({
  pid: z.int().min(2),
  sessionId: Id,
  cwd: z.string(),
  startedAt: z.number(),
  procStart: z.string().optional().catch(undefined),
  entrypoint: z.string().optional(),
  version: z.string().optional().catch(undefined),
  tmux: z.string().optional().catch(undefined),
  status: z.string().optional(),
  statusUpdatedAt: z.number().optional(),
  waitingFor: z.string().optional(),
});
export type RegistryEntry = z.infer<typeof Entry>;

/** A killed agent leaves its file behind, and its pid may since have gone to another program. */
function isRunning({ pid, procStart }: RegistryEntry): boolean {
  if (!isAlive(pid)) return false;
  if (process.platform !== 'linux' || !procStart) return true;
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  return stat.slice(stat.lastIndexOf(')')).split(' ')[20] === procStart;
}

export class Registry {
  readonly #folder: string;
  readonly #onEntry: (entry: RegistryEntry) => void;
  readonly #texts = new Map<string, string>();
  #watcher?: FSWatcher;

  constructor(home: string, onEntry: (entry: RegistryEntry) => void) {
    this.#folder = join(home, 'sessions');
    this.#onEntry = onEntry;
  }

  /** Reports each running agent whose entry has changed. */
  scan(): void {
    if (!existsSync(this.#folder)) {
      this.close();
      return;
    }
    this.#watcher ??= watchQuietly(this.#folder, (name) => (name ? this.read(name) : this.scan()));
    const names = new Set(readdirSync(this.#folder));
    for (const name of this.#texts.keys()) if (!names.has(name)) this.#texts.delete(name);
    for (const name of names) this.read(name);
  }

  read(name: string): void {
    // The folder also holds keys, which are none of Farhand's business.
    if (!/^\d+\.json$/.test(name)) return;
    let entry: RegistryEntry;
    try {
      const text = readFileSync(join(this.#folder, name), 'utf8');
      if (text === this.#texts.get(name)) return;
      this.#texts.set(name, text);
      entry = Entry.parse(JSON.parse(text));
      if (!isRunning(entry)) return;
    } catch {
      return; // Removed or half written; the next change brings it round again.
    }
    this.#onEntry(entry);
  }

  /** Makes the next scan report every entry, changed or not. */
  forget(): void {
    this.#texts.clear();
  }

  close(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
  }
}
