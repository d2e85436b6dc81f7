const ENTITIES = { lt: '<', gt: '>', amp: '&', quot: '"' };
const TAG = /^<(b|i|u|s|pre|blockquote|code(?: class="language-[^"<>]+")?|a href="https?:\/\/[^"<>]*")>/i;

/** Reads the Bot API's HTML as strictly as its documentation words it. Returns the text and its entities, or throws. */
export function parseHtml(html) {
  if (!html.isWellFormed()) throw new Error('text must be encoded in UTF-8');
  const [open, entities] = [[], []];
  let text = '';
  for (const [piece] of html.matchAll(/<[^<>]*>?|&\w*;?|>|[^<>&]+/g)) {
    if (piece[0] === '&') {
      const character = piece.endsWith(';') && ENTITIES[piece.slice(1, -1)];
      if (!character) throw new Error(`can't parse entities: stray ${piece}`);
      text += character;
    } else if (piece.startsWith('</')) {
      const entity = open.pop();
      if (piece !== `</${entity?.type}>`) throw new Error(`can't parse entities: unmatched end tag ${piece}`);
      entities.push({ ...entity, text: text.slice(entity.offset) });
    } else if (/^[<>]/.test(piece)) {
      const type = piece.match(TAG)?.[1].split(' ')[0];
      if (!type) throw new Error(`can't parse entities: unsupported start tag ${piece}`);
      const around = open.map((entity) => entity.type);
      const isCode = [...around, type].some((name) => name === 'pre' || name === 'code');
      const clashes = (outer) => outer === type || ![outer, type].some((name) => /^[bius]$/.test(name));
      const nests = isCode ? !around.length || `${around},${type}` === 'pre,code' : !around.some(clashes);
      if (!nests) throw new Error(`can't parse entities: ${type} inside ${around}`);
      open.push({ type, tag: piece, offset: text.length });
    } else text += piece;
  }
  if (open.length) throw new Error(`can't parse entities: no end tag for ${open[0].type}`);
  if (entities.length > 100) throw new Error('ENTITIES_TOO_LONG');
  if (!text.trim()) throw new Error('message text is empty');
  if (text.length > 4096) throw new Error('message is too long');
  return { text, entities };
}
