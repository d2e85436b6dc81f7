import { maskSecrets } from '../../core/mask.ts';
import { placeOf } from '../../protocol/machines.ts';
import type { Session } from '../../protocol/sessions.ts';
import { oneLine } from '../../protocol/visible-text.ts';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** Telegram refuses half a surrogate pair. */
export const escapeHtml = (text: string): string =>
  text.replace(/[&<>"\p{Surrogate}]/gu, (character) => ENTITIES[character] ?? '\uFFFD');

/** Anyone's text on one line, with secrets masked. It is not HTML, so it suits a button. */
export const label = (text: string, length = 60): string =>
  oneLine(maskSecrets(text.slice(0, 8192)), length).replace(/\p{Surrogate}/gu, '\uFFFD');

/** The same as HTML. */
export const line = (text: string, length = 200): string => escapeHtml(label(text, length));

export const bold = (text: string): string => `<b>${line(text)}</b>`;

/** A sentence of Farhand's own, in which backticks mark a command. */
export const sentence = (text: string): string => line(text, 1000).replace(/`([^`]+)`/g, '<code>$1</code>');

export function sessionName(session: Session): string {
  const [{ name, title }, project] = [session, placeOf(session)];
  const about = name ?? title;
  return about ? `${label(project, 30)} · ${label(about, 40)}` : label(project, 30);
}

export const lines = (...rows: (string | false | undefined)[]): string => rows.filter(Boolean).join('\n');
