import { isUtf8 } from 'node:buffer';
import { visit } from 'jsonc-parser';
import { LIMITS } from '../protocol/limits.ts';
import { editGuestBytes, readGuestBytes } from './guest-bytes.ts';
import { editJson, type JsonEdit, JsonShapeError, nodeAt } from './json-edit.ts';
import { mistakeIn, parseJsonFile } from './json-file.ts';

export type JsonObject = Record<string, unknown>;

const BOM = '\uFEFF';
const MAX_DEPTH = LIMITS.jsonDepth;
const WRONG_SHAPE = 'has an unexpected shape';

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A file's JSON without its BOM. A missing or blank file counts as an empty object. */
export const jsonOf = (content = ''): string => (content.trim() === '' ? '{}\n' : content.replace(/^\uFEFF/, ''));

function decode(path: string, bytes: Buffer): string {
  const content = bytes.toString();
  if (isUtf8(bytes) && !content.includes('\0')) return content;
  const text = jsonOf(content);
  const offset = text.indexOf(text.includes('\uFFFD') ? '\uFFFD' : '\0');
  throw mistakeIn(path, text, offset, 'is not saved as UTF-8', 'unreadable character');
}

function parseObject(path: string, text: string): JsonObject {
  const checkDepth = (offset: number, _length: number, _line: number, _column: number, at: () => unknown[]): void => {
    if (at().length >= MAX_DEPTH) throw mistakeIn(path, text, offset, WRONG_SHAPE, `more than ${MAX_DEPTH} levels`);
  };
  visit(text, { onObjectBegin: checkDepth, onArrayBegin: checkDepth });
  const value = parseJsonFile(path, text);
  if (isObject(value)) return value;
  throw mistakeIn(path, text, text.search(/\S/), WRONG_SHAPE, 'an object expected');
}

/** The object in another program's JSON file. A missing or blank file counts as an empty one. */
export function readGuestJson(path: string): JsonObject {
  const bytes = readGuestBytes(path);
  return parseObject(path, jsonOf(bytes && decode(path, bytes)));
}

/**
 * Like `editGuestJson`, for a change that needs the text: `content` is the whole file, checked to hold
 * an object, and undefined stands for no file, both ways.
 */
export function editGuestText(
  path: string,
  backupsDir: string,
  change: (content: string | undefined, value: JsonObject) => string | undefined,
): Promise<boolean> {
  return editGuestBytes(path, backupsDir, (bytes) => {
    const content = bytes && decode(path, bytes);
    const text = jsonOf(content);
    try {
      const changed = change(content, parseObject(path, text));
      return changed === undefined ? undefined : Buffer.from(changed);
    } catch (error) {
      if (!(error instanceof JsonShapeError)) throw error;
      throw mistakeIn(path, text, nodeAt(text, error.path)?.offset ?? 0, WRONG_SHAPE, error.message);
    }
  });
}

/** `content` with its JSON passed through `change`. The BOM stays, and so does a blank or missing file if it can. */
export function mapJson(content: string | undefined, change: (text: string) => string): string | undefined {
  const text = jsonOf(content);
  const changed = change(text);
  return changed === text ? content : (content?.startsWith(BOM) ? BOM : '') + changed;
}

/**
 * Applies edits, one after the other, to another program's JSON file, and leaves every other byte alone.
 * `change` may run more than once, and may throw a JsonShapeError. Resolves to whether anything was written.
 */
export function editGuestJson(
  path: string,
  backupsDir: string,
  change: (value: JsonObject) => JsonEdit[],
): Promise<boolean> {
  return editGuestText(path, backupsDir, (content, value) =>
    mapJson(content, (text) => change(value).reduce(editJson, text)),
  );
}
