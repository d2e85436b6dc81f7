import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Saved } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { validate } from '../protocol/validate.ts';
import { readIfThere, writePrivate } from '../system/files.ts';
import { parseJsonFile } from '../system/json-file.ts';

export const FORMAT = 1;
/** In the name of a file that was put aside. */
export const DAMAGED = '.damaged-';
/** Starting one of these afresh would lock phones or machines out, or let a revoked user back in. */
const WHO_MAY_ENTER = new Set(['devices', 'telegram-owner', 'machines', 'hub']);

class NewerFormat extends FarhandError {}

const Versioned = z.looseObject({ version: z.int().default(FORMAT) });

/** The fields of one of Farhand's JSON files. A missing or empty file has none. */
export function readVersioned(path: string): Record<string, unknown> {
  const text = new TextDecoder().decode(readIfThere(path));
  const { version, ...fields } = validate(Versioned, text.trim() ? parseJsonFile(path, text) : {}, path);
  if (version > FORMAT) throw new NewerFormat('file', `${path} is from a newer Farhand. Upgrade to use it.`);
  return fields;
}

export function writeVersioned(path: string, fields: Record<string, unknown>): void {
  try {
    writePrivate(path, `${JSON.stringify({ version: FORMAT, ...fields }, null, 2)}\n`);
  } catch (error) {
    throw new FarhandError('file', `${path} could not be saved, so nothing changed. ${(error as Error).message}`);
  }
}

/** A list in a file of its own in the data folder. A damaged one is put aside and starts afresh, where that is safe. */
export function savedList<Item>(folder: string, name: string, item: z.ZodType<Item>): Saved<Item[]> {
  const path = join(folder, `${name}.json`);
  return {
    read() {
      try {
        return existsSync(path) ? validate(z.array(item), readVersioned(path)[name], path) : [];
      } catch (error) {
        if (!(error instanceof FarhandError) || error instanceof NewerFormat) throw error;
        if (WHO_MAY_ENTER.has(name))
          throw new FarhandError(
            'file',
            `${error.message.replace(/\.?$/, '.')} Restore it, or delete it and pair again.`,
          );
        renameSync(path, `${path}${DAMAGED}${Date.now()}`);
        return [];
      }
    },
    write: (items) => writeVersioned(path, { [name]: items }),
  };
}
