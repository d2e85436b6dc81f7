import * as z from 'zod';
import { diffPart } from '../../core/diff.ts';
import type { Part } from '../../protocol/content.ts';
import { note } from '../card-parts.ts';
import { readCurrent } from '../disk.ts';

/** Strict, so that an edit with a field that the diff would not show is listed field by field. */
export const Edit = z.strictObject({
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});
type Edit = z.infer<typeof Edit>;

const Notebook = z.object({
  cells: z.array(z.object({ id: z.string().optional(), source: z.union([z.string(), z.array(z.string())]) })),
});

const LARGEST_RESULT = 16 * 1024 * 1024;

/** Claude Code matches with plain newlines and puts the file's own line endings back. */
const plainNewlines = (text: string): string => text.replaceAll('\r\n', '\n');

/** The text after an edit, or undefined where it does not apply. */
function applyEdit(text: string | undefined, edit: Edit): string | undefined {
  const [old, replacement] = [plainNewlines(edit.old_string), plainNewlines(edit.new_string)];
  if (!old) return text?.trim() ? undefined : replacement;
  if (text === undefined) return undefined;
  // Deleting the end of a line takes its newline too.
  const whole = !replacement && !old.endsWith('\n') && text.includes(`${old}\n`) ? `${old}\n` : old;
  const pieces = text.split(whole);
  const fits = pieces.length === 2 || (pieces.length > 2 && edit.replace_all);
  return fits && (pieces.length - 1) * replacement.length < LARGEST_RESULT ? pieces.join(replacement) : undefined;
}

export function editParts(file: string, edits: Edit[]): Part[] {
  const { text, problem } = readCurrent(file);
  const before = text === undefined ? undefined : plainNewlines(text);
  let after = before;
  for (const edit of problem ? [] : edits) {
    after = applyEdit(after, edit);
    if (after === undefined) break;
  }
  if (after !== undefined) return [diffPart(file, before, after)];

  const reason = problem ?? (text === undefined ? 'does not exist' : 'does not match this edit');
  return [
    note(`The file ${reason}, so this shows only the old and new text. Line numbers are not the file’s.`),
    ...edits.flatMap((edit) => [
      diffPart(file, `${edit.old_string}\n`, `${edit.new_string}\n`),
      ...(edit.replace_all ? [note('Every place where the old text occurs is replaced.')] : []),
    ]),
  ];
}

function cellSource(file: string, id: unknown): string | undefined {
  try {
    const { cells } = Notebook.parse(JSON.parse(readCurrent(file).text ?? ''));
    const cell = cells.find((each) => each.id === id) ?? cells.find((_, index) => `cell-${index}` === id);
    return cell && [cell.source].flat().join('');
  } catch {
    return undefined;
  }
}

/** The change to one cell, with lines counted from the cell's start. */
export function notebookParts(file: string, source: string, id: unknown, mode: unknown): Part[] {
  const before = mode === 'insert' ? '' : cellSource(file, id);
  const ended = (text = ''): string => text && `${text}\n`;
  const diff = diffPart(file, ended(before), mode === 'delete' ? '' : ended(source));
  return before === undefined ? [note('The cell could not be read, so its present text is not shown.'), diff] : [diff];
}
