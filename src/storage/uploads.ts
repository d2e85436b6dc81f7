import { randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { lstat, mkdir, readdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { FarhandError } from '../protocol/errors.ts';
import { UPLOAD_BYTES, UPLOAD_TOO_LARGE, type Upload } from '../protocol/files.ts';
import { cautiousNow } from '../system/cautious-clock.ts';
import { errorCode } from '../system/files.ts';

const ID = /^[0-9a-f]{12}$/;
const UNFINISHED = '.part';
const DAY_MS = 86_400_000;

/** One path segment that every file system takes, and that neither a shell nor an agent's prompt acts on. */
export function safeName(name: string): string {
  const last = name.normalize().split(/[/\\]/).at(-1) ?? '';
  // 60 characters fit in 255 bytes. The end is kept, since the extension says what the file is.
  const plain = [...last.replace(/[^\p{L}\p{M}\p{N}._-]+/gu, '_')].slice(-60).join('');
  const trimmed = plain.replace(/\.+$/, '').replace(/^[.-]/, '_') || 'file';
  return trimmed.replace(/^(con|prn|aux|nul|(com|lpt)\p{N})(\.|$)/iu, '_$&');
}

/** Files sent from a phone, each in a folder of its own, which gets its name once the file is whole. */
export class Uploads {
  readonly #folder: string;
  readonly #arriving = new Set<string>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  async save(sentName: string, bytes: AsyncIterable<Uint8Array>): Promise<Upload> {
    const [id, name] = [randomBytes(6).toString('hex'), safeName(sentName)];
    const unfinished = join(this.#folder, id + UNFINISHED);
    let size = 0;
    async function* limited(): AsyncIterable<Uint8Array> {
      for await (const chunk of bytes) {
        size += chunk.length;
        if (size > UPLOAD_BYTES) throw new FarhandError('too-large', UPLOAD_TOO_LARGE);
        yield chunk;
      }
    }
    this.#arriving.add(unfinished);
    try {
      await mkdir(unfinished, { recursive: true, mode: 0o700 });
      // A note from the phone is for reading: an edit to this copy would never reach the original.
      const mode = /\.(md|markdown)$/i.test(name) ? 0o400 : 0o600;
      await pipeline(limited(), createWriteStream(join(unfinished, name), { flags: 'wx', mode }));
      await rename(unfinished, join(this.#folder, id));
      return { id, name, size, path: join(this.#folder, id, name) };
    } catch (error) {
      await rm(unfinished, { recursive: true, force: true, maxRetries: 3 });
      if (error instanceof FarhandError) throw error;
      if (errorCode(error) === 'ECONNRESET') throw new FarhandError('invalid', 'The upload was broken off.');
      throw new FarhandError('file', `The file could not be stored: ${(error as Error).message}`);
    } finally {
      this.#arriving.delete(unfinished);
    }
  }

  async remove(id: string): Promise<void> {
    if (!ID.test(id)) throw new FarhandError('not-found', 'There is no such upload.');
    await rm(join(this.#folder, id), { recursive: true, force: true });
  }

  /** Removes what a crash left half written, and uploads older than `keepDays` unless that is 0. */
  async sweep(keepDays: number): Promise<void> {
    await mkdir(this.#folder, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.#folder)) {
      const path = join(this.#folder, name);
      const stats = keepDays > 0 && ID.test(name) ? await lstat(path).catch(() => undefined) : undefined;
      const old = stats && cautiousNow() - stats.mtimeMs > keepDays * DAY_MS;
      if (old || (name.endsWith(UNFINISHED) && !this.#arriving.has(path)))
        await rm(path, { recursive: true, force: true });
    }
  }
}
