import type { Dialect, PromptLine, Screen } from '../../core/pane.ts';
import { ATTACHMENT_LINE } from '../../protocol/files.ts';
import { compareVersions } from './find.ts';

const RULE = /^─{3}/;
const PROMPT_WIDTH = 2;
/** What stands in the prompt for a long paste or an image. */
const STAND_IN = /\[(?:Pastedtext|Image|\.\.\.Truncatedtext)#\d+[^\]]*\]/;
/** Placeholders are dim, except where colours are off. */
const HINT = /^(Try ".*"|Press up to edit queued messages.*|Send a message to try again.*)$/;
/** Placeholders of prompts that lead to a sub-agent or a new session. */
const ELSEWHERE = /^(Message @|describe a task for a new session)/i;
/** Longer pastes reach the model marked as pasted content rather than as the user's own words. */
const PIECE = /[^\n]{1,500}\n?|\n/gu;
const TYPED_IN_PIECES = 8000;
const QUIET_CONTINUATION_SINCE = '2.1.170';

function readPrompt({ lines, undimmed, cursor }: Screen): PromptLine {
  const top = lines.findLastIndex((line, row) => row < cursor.y && RULE.test(line)) + 1;
  const bottom = lines.findIndex((line, row) => row >= cursor.y && RULE.test(line));
  const first = lines[top] ?? '';
  const scrolled = /↑ \d+ more/.test(lines[top - 1] ?? '');
  if (!top || bottom <= cursor.y || cursor.x < PROMPT_WIDTH || !(scrolled || /^[❯>!](\s|$)/.test(first))) {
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
    atStart && text.length > 1 && (textOf(undimmed).length <= 1 || HINT.test(text) || ELSEWHERE.test(text));
  if (placeholder && ELSEWHERE.test(text)) return { state: 'other', why: 'The terminal is showing another agent.' };
  if (first.startsWith('!')) return { state: 'draft', text: `!${text}` };
  return placeholder || (atStart && !text) ? { state: 'empty' } : { state: 'draft', text };
}

/**
 * Claude Code reads a mentioned file itself, where a Read outside the project would ask first.
 * The space closes the list of completions, which would take the Enter.
 */
const withMentions = (text: string): string =>
  text.replace(ATTACHMENT_LINE, (line, path) => (/["#]/.test(path) ? line : `Attached file: @"${path}" `));

function pastes(text: string): string[] {
  // At the start these switch the prompt's mode, and at the end they take the Enter for a new line or a completion.
  const literal = withMentions(text)
    .replace(/^[!#?&]/, ' $&')
    .replace(/\\$|[:@#][^\s:@#]{0,200}$/, '$& ');
  return literal.length > TYPED_IN_PIECES ? [literal] : (literal.match(PIECE) ?? []);
}

function shows(draft: string, text: string): boolean {
  const [seen, wanted] = [draft, withMentions(text)].map((some) =>
    some.normalize().replace(/[\s\p{C}\p{M}]|<\/?pasted_content[^>]*>/gu, ''),
  ) as [string, string];
  if (STAND_IN.test(seen)) return seen.split(STAND_IN).every((piece) => wanted.includes(piece));
  // A tall draft scrolls, and shows only its end.
  return seen === wanted || (seen !== '' && draft.split('\n').length > 2 && wanted.endsWith(seen));
}

const beforeTool = (permissionDecision: string, permissionDecisionReason: string): object => ({
  hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision, permissionDecisionReason },
});

export function claudeDialect(version: () => string | undefined): Dialect {
  return {
    readPrompt,
    pastes,
    shows,
    keys: { interrupt: '\x1b', clearDraft: '\x03', setDraftAside: '\x13' },
    continueWith: (text) =>
      compareVersions(version() ?? '0', QUIET_CONTINUATION_SINCE) >= 0
        ? { hookSpecificOutput: { hookEventName: 'Stop', additionalContext: text } }
        : { decision: 'block', reason: text },
    askFirst: beforeTool('ask', 'Step mode is on in Farhand.'),
    refuse: (reason) => beforeTool('deny', reason),
    // Without the denial the tool would still run.
    refuseAndStop: (reason) => ({ continue: false, stopReason: reason, ...beforeTool('deny', reason) }),
  };
}
