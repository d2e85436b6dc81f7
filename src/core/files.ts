import type { FileInfo, FolderQuery, Listing, Upload } from '../protocol/files.ts';
import type { Actor } from './ports.ts';

/** Moves files between a person and the agent's machine, and puts each move in the audit log. */
export interface Files {
  /** `size` is what the sender announced, so that too much is refused before it is read. */
  upload(file: { name: string; size?: number; bytes: AsyncIterable<Uint8Array> }, by: Actor): Promise<Upload>;
  discard(uploadId: string, by: Actor): Promise<void>;
  list(query: FolderQuery, by: Actor): Promise<Listing>;
  /** Checks that a file on the machine can be named in a message. */
  attach(sessionId: string, path: string, by: Actor): Promise<FileInfo>;
  /** Checks that `download` would hand this file out. */
  describe(sessionId: string, path: string): Promise<FileInfo>;
  /** A file inside the session's folder. `bytes` is a stream, which the caller reads or destroys. */
  download(
    sessionId: string,
    path: string,
    by: Actor,
  ): Promise<FileInfo & { bytes: AsyncIterable<Uint8Array> & { destroy(): void } }>;
}
