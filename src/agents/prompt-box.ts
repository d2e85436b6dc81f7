import type { PromptLine, Screen } from '../core/pane.ts';

const RULE = /^─{3}/;
const PROMPT_WIDTH = 2;

/**
 * Reads a prompt that stands between two rules, behind a mark. Its placeholder is dim or fits `hint`,
 * and one that fits `elsewhere` leads to another agent.
 */
export function readPromptBox({ lines, undimmed, cursor }: Screen, hint: RegExp, elsewhere: RegExp): PromptLine {
  const top = lines.findLastIndex((line, row) => row < cursor.y && RULE.test(line)) + 1;
  const bottom = lines.findIndex((line, row) => row >= cursor.y && RULE.test(line));
  const first = lines[top] ?? '';
  const scrolled = /↑ \d+ more/.test(lines[top - 1] ?? '');
  if (!top || bottom <= cursor.y || cursor.x < PROMPT_WIDTH || !(scrolled || /^[❯›>!](\s|$)/.test(first))) {
    return { state: 'other', why: 'A dialog or menu is open in the terminal.', menu: true };
  }
  const textOf = (rows: string[]): string =>
    rows
      .slice(top, bottom)
      .map((row) => row.slice(PROMPT_WIDTH))
      .join('\n')
      .trimEnd();
  const text = textOf(lines);
  const atStart = cursor.y === top && cursor.x === PROMPT_WIDTH;
  // The cursor stands on a placeholder's first letter, which is therefore not dim.
  const placeholder =
    atStart && text.length > 1 && (textOf(undimmed).length <= 1 || hint.test(text) || elsewhere.test(text));
  if (placeholder && elsewhere.test(text)) return { state: 'other', why: 'The terminal is showing another agent.' };
  if (first.startsWith('!')) return { state: 'draft', text: `!${text}` };
  return placeholder || (atStart && !text) ? { state: 'empty' } : { state: 'draft', text };
}

/** Whether a draft is `text`, where `standIn` matches what the prompt shows in place of a long paste. */
export function draftShows(draft: string, text: string, standIn: RegExp): boolean {
  const [seen, wanted] = [draft, text].map((some) =>
    some.normalize().replace(/[\s\p{C}\p{M}]|<\/?pasted_content[^>]*>/gu, ''),
  ) as [string, string];
  if (standIn.test(seen)) return seen.split(standIn).every((piece) => wanted.includes(piece));
  // A tall draft scrolls, and shows only its end.
  return seen === wanted || (seen !== '' && draft.split('\n').length > 2 && wanted.endsWith(seen));
}
