import { maskSecrets } from '../../core/mask.ts';
import type { Part, Question } from '../../protocol/content.ts';
import { placeOf } from '../../protocol/machines.ts';
import type { Request } from '../../protocol/requests.ts';
import { visibleText } from '../../protocol/visible-text.ts';
import { type Buttons, button } from './chat.ts';
import { escapeHtml, label, line, lines } from './html.ts';
import { markdownMessages } from './markdown.ts';
import type { Card } from './memory.ts';

/** A request as Telegram shows it. What does not fit in the message with the buttons goes before it. */
export interface CardText {
  html: string;
  pages?: string[];
  file?: { name: string; text: string };
}

/** A heading, and text that is shown as it is, as code in a `language`, or as Markdown. */
interface Section {
  heading?: string;
  text: string;
  language?: string;
}

/** Leaves room for the outcome. */
const CARD_CHARACTERS = 3500;
const MOST_ENTITIES = 98;
const PAGED_CHARACTERS = 12_000;
/** Masking more than this would hold up other requests. */
const MOST_CHARACTERS = 2_000_000;
const PREVIEW_CHARACTERS = 300;
const ICONS = { permission: '🔐', question: '❓', plan: '📋', form: '📝', terminal: '🖥' } as const;
const MASKED = '⚠ Parts that look like secrets are masked, so this is not the exact text. The app has it: /app';
const HIDDEN = '⚠ Masking what looks like a secret hides too much of this. Read and allow it in the app: /app';

export const isTooLarge = ({ deferredBytes = 0 }: Request): boolean => deferredBytes > MOST_CHARACTERS;

/** Masking can take a stretch of a command, or lines of a file, for one secret, and so hide what would be done. */
function hidesTooMuch({ kind, parts }: Request): boolean {
  const hides = ({ text, language }: Section): boolean => {
    const breaks = language === 'bash' ? /[\n;&|<>`]|\$\(/ : '\n';
    return maskSecrets(text).split(breaks).length < text.split(breaks).length;
  };
  return kind === 'permission' && parts.map(partSection).some(hides);
}

function partSection(part: Part): Section {
  if (part.type === 'command') return { text: part.text, language: 'bash' };
  if (part.type === 'markdown') return { text: part.text, language: 'markdown' };
  if (part.type === 'field') return { heading: part.name, text: part.text, language: 'text' };
  const hunks = part.hunks.flatMap((hunk) => [`@@ -${hunk.oldStart} +${hunk.newStart} @@`, hunk.lines.join('\n')]);
  const heading = `${part.path} (${part.change}, +${part.added} −${part.removed})`;
  return { heading, text: hunks.join('\n'), language: 'diff' };
}

function questionSection({ question, options }: Question): Section {
  const rows = options.map(({ label: name, description, preview }, index) =>
    lines(`${index + 1}. ${name}${description ? `: ${description}` : ''}`, preview),
  );
  return { heading: question, text: rows.join('\n') };
}

function sectionHtml({ heading, text, language }: Section): string {
  if (language === 'markdown') return markdownMessages(text).join('\n\n');
  const body = escapeHtml(text);
  const code = language && `<pre><code class="language-${language}">${body}</code></pre>`;
  return lines(heading && `<b>${escapeHtml(heading)}</b>`, text && (code || body));
}

const sectionText = ({ heading, text }: Section): string => lines(heading, text);

function hint({ kind, capabilities }: Request): string | false {
  if (kind === 'question') return 'Tap an option, or reply to this message in your own words.';
  if (kind === 'form') return 'Fill this form in with the app: /app';
  if (kind === 'terminal') return 'Only the terminal can answer this.';
  return capabilities.includes('note') && 'Reply to this message to deny it with a note.';
}

/** `request` has all of its parts, unless it is too large. */
export function cardText(request: Request): CardText {
  const { kind, title, tool, subagent, parts, questions = [], suggestions, risks } = request;
  const exact: Section[] = [
    ...(parts.length || questions.length ? parts.map(partSection) : [{ text: request.summary }]),
    ...questions.map(questionSection),
    ...suggestions.map(({ label: name, grants }) => ({ heading: `“${name}” grants`, text: grants.join('\n') })),
  ];
  let masked = false;
  const safe = (text: string): string => {
    const hidden = maskSecrets(text);
    masked ||= hidden !== text;
    return kind === 'permission' ? visibleText(hidden) : hidden;
  };
  const sections = exact.map((one) => ({ ...one, heading: one.heading && safe(one.heading), text: safe(one.text) }));
  const about = [placeOf(request), tool, subagent && `sub-agent ${subagent}`].filter(Boolean).join(' · ');
  const flags = [...new Set(risks.map((risk) => risk.label))];
  const head = lines(
    `${ICONS[kind]} <b>${line(visibleText(label(title, 200)), 300)}</b>`,
    line(visibleText(about), 150),
    flags.length > 0 && `⚠ <b>${line(flags.join(', '), 400)}</b>`,
  );
  const warning = masked && (hidesTooMuch(request) ? HIDDEN : MASKED);
  const card = (...body: string[]): string =>
    [head, ...body, warning, hint(request) && `<i>${hint(request)}</i>`].filter(Boolean).join('\n\n');
  if (isTooLarge(request))
    return { html: card('⚠ This is too large for Telegram. Read and allow it in the app: /app') };

  const text = sections.map(sectionText).join('\n\n');
  const whole = text.length <= CARD_CHARACTERS && card(...sections.map(sectionHtml));
  if (whole && whole.length <= CARD_CHARACTERS && whole.split('</').length <= MOST_ENTITIES) return { html: whole };
  const [first, ...others] = sections;
  if (first?.language === 'markdown' && text.length <= PAGED_CHARACTERS) {
    const html = card('The whole text is in the messages above.', ...others.map(sectionHtml));
    if (html.length <= CARD_CHARACTERS) return { html, pages: markdownMessages(first.text) };
  }
  const name = { markdown: 'plan.md', diff: 'change.diff' }[first?.language ?? ''] ?? 'request.txt';
  const start = `<pre>${escapeHtml(text.slice(0, PREVIEW_CHARACTERS))}…</pre>`;
  const notice = `⚠ This is only the start. The whole text is in the file ${name} above: read it before you answer.`;
  return { html: card(start, notice), file: { name, text: `${text}\n` } };
}

/** The line that says which question the buttons are for, where there are several. */
export function cardStep({ questions = [] }: Request, { answers }: Pick<Card, 'answers'>): string {
  const current = questions.length > 1 && questions[answers.length];
  return current ? `\n\n<b>${answers.length + 1} of ${questions.length}: ${line(current.question)}</b>` : '';
}

/** A question's buttons carry its number, so that a double tap cannot answer the next one. */
export function cardButtons(request: Request, { answers, ticked }: Pick<Card, 'answers' | 'ticked'>): Buttons {
  const { kind, questions = [], suggestions, hidden } = request;
  if (kind === 'terminal') return [];
  const handBack = hidden ? [[button('Leave to the terminal', 'card:terminal')]] : [];
  const deny = button(kind === 'question' || kind === 'form' ? 'Decline' : 'Deny', 'card:deny');
  if (kind === 'form' || isTooLarge(request) || hidesTooMuch(request)) return [[deny], ...handBack];
  const [step, question] = [answers.length, questions[answers.length]];
  if (!question) {
    const always = suggestions.map((suggestion, index) => [button(label(suggestion.label), `card:allow:${index}`)]);
    // Each way to approve a plan names the mode that follows, so a bare Allow would hide one.
    return [kind === 'plan' && always.length ? [deny] : [button('Allow', 'card:allow'), deny], ...always, ...handBack];
  }
  const options = question.options.map((option, index) => {
    const box = question.multiSelect ? (ticked.includes(index) ? '☑ ' : '☐ ') : '';
    return [button(box + (label(option.label) || index + 1), `card:pick:${step}:${index}`)];
  });
  const done = question.multiSelect ? [button('Done', `card:done:${step}`)] : [];
  return [...options, [...done, ...(step ? [button('Back', `card:back:${step}`)] : []), deny], ...handBack];
}
