import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { FarhandError } from '../protocol/errors.ts';
import { readIfThere, writePrivate } from './files.ts';
import { guestName, realTarget } from './guest-bytes.ts';
import { editGuestText, isObject, jsonOf, mapJson } from './guest-file.ts';
import { type GuestHook, mergeHooks, ownHooks } from './hook-merge.ts';
import { parseJsonFile } from './json-file.ts';
import type { Paths } from './paths.ts';

/** An agent's file of hooks. */
export interface HookFile {
  agent: string;
  settings: string;
  paths: Paths;
}

/** Kept for each file with hooks in it, so that they can be found and taken out again. */
interface Receipt {
  /** The file as the agent names it, which may be a link to `settings`. */
  named: string;
  settings: string;
  /** The file before the hooks went in; undefined if there was none. */
  original: string | undefined;
}

const receiptFolder = ({ agent, paths }: HookFile): string => join(paths.data, 'installed', agent);
export const receiptPath = (file: HookFile): string => join(receiptFolder(file), `${guestName(file.settings)}.json`);

function receiptsOf(file: HookFile): string[] {
  const folder = receiptFolder(file);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(folder, name));
}

function readReceipt(path: string): Receipt | undefined {
  const bytes = readIfThere(path);
  if (!bytes) return undefined;
  const value = parseJsonFile(path, bytes.toString());
  if (isObject(value) && value.version === 1 && typeof value.settings === 'string') {
    return {
      named: String(value.named),
      settings: value.settings,
      original: typeof value.original === 'string' ? value.original : undefined,
    };
  }
  throw new FarhandError('file', `${path} is damaged or from a newer Farhand. Delete it and try again.`);
}

/** Makes `wanted` Farhand's hooks in the file. Resolves to whether it had to change. */
export function installGuestHooks(file: HookFile, wanted: GuestHook[]): Promise<boolean> {
  return editGuestText(file.settings, file.paths.backups, (content, value) => {
    const known = ownHooks(value).length > 0 ? readReceipt(receiptPath(file)) : undefined;
    const original = known ? known.original : mapJson(content, (text) => mergeHooks(text, [], '{}'));
    const merged = mapJson(content, (text) => mergeHooks(text, wanted, jsonOf(original)));
    // The receipt is written first, so a crash cannot leave hooks that nothing knows of.
    const receipt = { version: 1, named: file.settings, settings: realTarget(file.settings), original };
    if (!known) writePrivate(receiptPath(file), JSON.stringify(receipt));
    return merged;
  });
}

async function clean(file: HookFile, receiptAt: string): Promise<boolean> {
  let changed = false;
  if (existsSync(file.settings)) {
    changed = await editGuestText(file.settings, file.paths.backups, (content, value) => {
      if (ownHooks(value).length === 0) return content;
      const receipt = readReceipt(receiptAt);
      const original = jsonOf(receipt?.original);
      const rest = mapJson(content, (text) => mergeHooks(text, [], original));
      const wasBlank = receipt && !receipt.original?.trim();
      return wasBlank && jsonOf(rest).trim() === '{}' ? receipt.original : rest;
    });
  }
  rmSync(receiptAt, { force: true });
  return changed;
}

/**
 * Takes Farhand's hooks out of this file and every other one of the agent's that it put them in.
 * A file that cannot be changed does not spare the rest; it is reported at the end, and remembered.
 */
export async function uninstallGuestHooks(file: HookFile): Promise<boolean> {
  const own = receiptPath(file);
  const problems: string[] = [];
  let changed = false;
  for (const receiptAt of new Set([own, ...receiptsOf(file)])) {
    try {
      const settings = receiptAt === own ? file.settings : readReceipt(receiptAt)?.settings;
      if (settings && (await clean({ ...file, settings }, receiptAt))) changed = true;
    } catch (error) {
      if (!(error instanceof FarhandError)) throw error;
      problems.push(error.message);
    }
  }
  if (problems.length > 0) throw new FarhandError('file', problems.join('\n'));
  return changed;
}

/** Every file of an agent's that has Farhand's hooks. */
export function hookedFiles(file: HookFile): string[] {
  return receiptsOf(file).flatMap((path) => readReceipt(path)?.named ?? []);
}
