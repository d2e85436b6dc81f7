import { escapeHtml } from './html.ts';

/** A run of text inside tags, the outermost first. Each tag is what stands between its angle brackets. */
export interface Span {
  text: string;
  tags: string[];
}

/** Telegram takes 4096 characters, and shows only the first 100 entities. The rest is room for a heading. */
const LIMIT = { characters: 3800, entities: 90 } as const;
const GAP: Span = { text: '\n\n', tags: [] };

/** Tags count too, since Telegram also limits the size of a message's links. */
const overhead = ({ tags }: Span): number => tags.join('').length;
const size = (spans: Span[]): number => spans.reduce((sum, span) => sum + span.text.length + overhead(span), 0);
const entities = (spans: Span[]): number => spans.reduce((sum, { tags }) => sum + tags.length, 0);
const fits = (spans: Span[]): boolean => size(spans) <= LIMIT.characters && entities(spans) <= LIMIT.entities;

function render(spans: Span[]): string {
  let html = '';
  let open: string[] = [];
  for (const { text, tags } of [...spans, { text: '', tags: [] }]) {
    let shared = 0;
    while (shared < open.length && open[shared] === tags[shared]) shared++;
    for (const tag of open.slice(shared).reverse()) html += `</${tag.split(' ')[0]}>`;
    for (const tag of tags.slice(shared)) html += `<${tag}>`;
    html += escapeHtml(text);
    open = tags;
  }
  return html;
}

function merged(spans: Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans) {
    const last = runs.at(-1);
    if (last?.tags.join() === span.tags.join()) last.text += span.text;
    else runs.push({ ...span });
  }
  return runs;
}

/** Where to end a text that has `room`: after a line, else after a word, and never inside a character. */
function cutAt(text: string, room: number): number {
  const head = text.slice(0, room);
  return head.lastIndexOf('\n') + 1 || head.lastIndexOf(' ') + 1 || room - Number(/[\uD800-\uDBFF]$/.test(head));
}

/** Packs blocks into messages. Only a block too long for any message is cut, and each piece keeps its tags. */
export function split(blocks: Span[][]): string[] {
  const messages: Span[][] = [];
  let current: Span[] = [];
  const next = (): void => {
    messages.push(current);
    current = [];
  };
  for (const block of blocks.map(merged)) {
    if (current.length && fits([...current, GAP, ...block])) current.push(GAP);
    else next();
    for (const span of block) {
      let { text } = span;
      if (!fits([...current, span]) && (fits([span]) || size(current) > LIMIT.characters / 2)) next();
      while (!fits([...current, { ...span, text }])) {
        const end = Math.max(0, cutAt(text, Math.max(0, LIMIT.characters - size(current) - overhead(span))));
        current.push({ ...span, text: text.slice(0, end) });
        text = text.slice(end);
        next();
      }
      if (text) current.push({ ...span, text });
    }
  }
  return [...messages, current].filter((spans) => spans.some(({ text }) => text.trim())).map(render);
}
