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

/** A list kept under one key of a file of its own. */
export function savedList<Item>(path: string, key: string, schema: z.ZodType<Item[]>): Saved<Item[]> {
  return {
    read: () => validate(schema, readVersioned(path)[key] ?? [], path),
    write: (items) => writeVersioned(path, { [key]: items }),
  };
}
