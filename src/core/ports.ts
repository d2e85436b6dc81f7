import type * as z from 'zod';
import type { AuditEntry } from '../protocol/audit.ts';
import type { Config } from '../protocol/config.ts';

/** Who does something: a paired device, or the desk through the CLI. */
export interface Actor {
  id: string;
  name: string;
}

export const DESK: Actor = { id: 'desk', name: 'the desk' };

export interface Log {
  info(message: string): void;
  error(message: string, cause?: unknown): void;
  /** Text as it would be logged, with secrets masked. */
  mask(text: string): string;
  conceal(secret: string): void;
}

/** A value that outlives the daemon. `write` throws when it could not be kept. */
export interface Saved<Value> {
  read(): Value;
  write(value: Value): void;
}

/** Opens the list that is saved under a name. */
export type SavedList = <Item>(name: string, item: z.ZodType<Item>) => Saved<Item[]>;

export interface Settings {
  readonly current: Config;
  /** Sets dotted keys in one step; `undefined` restores a default. */
  set(changes: Record<string, unknown>): Promise<void>;
  /** Picks up a change that another process made. */
  reload(): void;
  onChange(listener: () => void): void;
}

export interface AuditLog {
  append(entry: AuditEntry): void;
  /** With `sessionId`, a reader may skip the entries of other sessions. */
  newestFirst(sessionId?: string): Iterable<AuditEntry>;
}
