import type { Message } from 'grammy/types';

/** Telegram's apps take these marks out of what is typed, which turns `__init__.py` into an italic `init.py`. */
const MARKS: Record<string, string> = { bold: '**', italic: '__', strikethrough: '~~', spoiler: '||' };

export const isStyled = ({ entities = [] }: Message): boolean => entities.some(({ type }) => type in MARKS);

/** A message's text or caption with its marks put back. Without `prose`, code stays bare and links stay words. */
export function typedText(message: Message, prose = true): string {
  const text = message.text ?? message.caption ?? '';
  const [opening, closing] = [new Map<number, string>(), new Map<number, string>()];
  for (const entity of message.entities ?? message.caption_entities ?? []) {
    let open = MARKS[entity.type] ?? '';
    let close = open;
    if (prose && entity.type === 'code') open = close = '`';
    if (prose && entity.type === 'pre') [open, close] = [`\`\`\`${entity.language ?? ''}\n`, '\n```'];
    if (prose && entity.type === 'text_link') close = ` (${entity.url})`;
    const [start, end] = [entity.offset, entity.offset + entity.length];
    opening.set(start, (opening.get(start) ?? '') + open);
    closing.set(end, close + (closing.get(end) ?? ''));
  }
  return [...text.split(''), ''].map((unit, at) => (closing.get(at) ?? '') + (opening.get(at) ?? '') + unit).join('');
}

/** Someone else's words are marked as such, which also keeps the agent from taking them for a command. */
export function promptText(message: Message): string {
  const text = typedText(message);
  return message.forward_origin && text ? `Forwarded message:\n${text}` : text.replace(/^\/(?=\/\w)/, '');
}
