import { join } from 'node:path';
import * as z from 'zod';
import type { Saved } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { validate } from '../protocol/validate.ts';
import { readIfThere, writePrivate } from '../system/files.ts';
import { parseJsonFile } from '../system/json-file.ts';

export const FORMAT = 1;

const Versioned = z.looseObject({ version: z.int().default(FORMAT) });

/** The fields of one of Farhand's JSON files. A missing or empty file has none. */
export function readVersioned(path: string): Record<string, unknown> {
  const text = new TextDecoder().decode(readIfThere(path));
  const { version, ...fields } = validate(Versioned, text.trim() ? parseJsonFile(path, text) : {}, path);
  if (version > FORMAT) throw new FarhandError('file', `${path} is from a newer Farhand. Upgrade to use it.`);
  return fields;
}

export function writeVersioned(path: string, fields: Record<string, unknown>): void {
  try {
    writePrivate(path, `${JSON.stringify({ version: FORMAT, ...fields }, null, 2)}\n`);
  } catch (error) {
    throw new FarhandError('file', `${path} could not be saved, so nothing changed. ${(error as Error).message}`);
  }
}

/** A list in a file of its own in the data folder. */
export function savedList<Item>(folder: string, name: string, item: z.ZodType<Item>): Saved<Item[]> {
  const path = join(folder, `${name}.json`);
  return {
    read: () => validate(z.array(item), readVersioned(path)[name] ?? [], path),
    write: (items) => writeVersioned(path, { [name]: items }),
  };
}
