import type { Note, NoteList, NoteQuery, VaultChange, VaultStatus } from '../protocol/vault.ts';

/** The connected folder of notes. Paths are below it. */
export interface Vault {
  status(): Promise<VaultStatus>;
  configure(change: VaultChange): Promise<void>;
  list(query: NoteQuery): Promise<NoteList>;
  read(path: string): Promise<Note>;
  /** Without a version it makes a new note. Either way it refuses to replace text that the caller has not seen. */
  save(path: string, text: string, version?: string): Promise<Note>;
  /** Returns the note's path in the trash. */
  trash(path: string): Promise<string>;
}
