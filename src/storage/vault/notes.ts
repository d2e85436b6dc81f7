import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join, parse } from 'node:path';
import { FarhandError } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import type { Note } from '../../protocol/vault.ts';
import { errorCode } from '../../system/files.ts';
import { editGuestBytes } from '../../system/guest-bytes.ts';
import { at, regularFile } from '../folders.ts';
import { isNoteName, NOTE_BYTES } from './entries.ts';
import { noteParts } from './front-matter.ts';
import { locate, refuseLink } from './places.ts';

const textOf = (bytes: Buffer): string => new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
export const digestOf = (data: Buffer | string): string => createHash('sha256').update(data).digest('base64url');
const isPlainText = (bytes: Buffer): boolean => isUtf8(bytes) && !bytes.includes(0);

function noteFile(root: string, path: string): Promise<string> {
  if (!isNoteName(path)) throw new FarhandError('invalid', 'A note’s name ends in .md.');
  return locate(root, path);
}

function noteOf(path: string, file: string, bytes: Buffer): Note {
  const text = textOf(bytes);
  const note = { ...noteParts(text), path, file, text, version: digestOf(bytes) };
  if (!isPlainText(bytes)) return { ...note, locked: 'This note is not UTF-8. Save it as UTF-8 on your computer.' };
  return text.length > LIMITS.textCharacters ? { ...note, locked: 'This note is too long to edit here.' } : note;
}

export async function readNote(root: string, path: string): Promise<Note> {
  const file = await noteFile(root, path);
  if ((await regularFile(file)).size > NOTE_BYTES) throw new FarhandError('too-large', 'This note is over 1 MB.');
  return noteOf(path, file, await at(file, () => readFile(file)));
}

/** False if the name is taken. */
async function writeNew(file: string, text: string): Promise<boolean> {
  await at(file, () => mkdir(dirname(file), { recursive: true }));
  return writeFile(file, text, { flag: 'wx' }).then(
    () => true,
    (error) => {
      if (errorCode(error) === 'EEXIST') return false;
      throw new FarhandError('file', `${file} could not be written: ${errorCode(error)}.`);
    },
  );
}

export async function createNote(root: string, path: string, text: string): Promise<Note> {
  // Vaults are synced between systems, and these would not get through.
  if (/[*"<>:|?]/.test(path)) throw new FarhandError('invalid', 'A note’s name cannot have any of * " < > : | ?');
  const file = await noteFile(root, path);
  // Finding the same text there means that this is a retry.
  if (!(await writeNew(file, text)) && (await readNote(root, path)).text !== text)
    throw new FarhandError('conflict', `There is already a note at ${path}. Choose another name.`);
  return noteOf(path, file, Buffer.from(text));
}

export async function editNote(
  root: string,
  path: string,
  edit: Pick<Note, 'text' | 'version'>,
  backups: string,
): Promise<Note> {
  const file = await noteFile(root, path);
  const text = textOf(Buffer.from(edit.text));
  let saved: Buffer = Buffer.alloc(0);
  await editGuestBytes(file, backups, (before) => {
    if (!before) throw new FarhandError('not-found', 'This note was moved or deleted on your computer meanwhile.');
    const now = noteOf(path, file, before);
    if (now.locked) throw new FarhandError('invalid', now.locked);
    if (now.text !== text && now.version !== edit.version)
      throw new FarhandError('conflict', 'This note was changed on your computer meanwhile, so nothing was saved.');
    const [, bom = '', lineEnd = '\n'] = /^(\uFEFF)?[^\r\n]*(\r\n?|\n)?/.exec(before.toString()) ?? [];
    saved = now.text === text ? before : Buffer.from(bom + text.replaceAll('\n', lineEnd));
    return saved;
  });
  return noteOf(path, file, saved);
}

export async function trashNote(root: string, path: string): Promise<string> {
  const file = await noteFile(root, path);
  await regularFile(file);
  await refuseLink(join(root, '.trash'));
  const { name, ext } = parse(file);
  for (let copy = 1; ; copy++) {
    const kept = `.trash/${name}${copy > 1 ? ` ${copy}` : ''}${ext}`;
    // A rename replaces whatever is there, so an empty file claims the name first.
    if (!(await writeNew(join(root, kept), ''))) continue;
    await rename(file, join(root, kept)).catch(async (error) => {
      await rm(join(root, kept));
      throw new FarhandError('file', `${file} could not be moved to the trash: ${errorCode(error)}.`);
    });
    return kept;
  }
}
