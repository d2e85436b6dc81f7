/** Characters that hide, reorder or pass for a plain space. Tab, newline and the space itself are left alone. */
const INVISIBLE = /((?![\t\n ])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])/u;

/** Splits text so that every odd item is the name of one invisible character, such as `U+202E`. */
export function splitInvisible(text: string): string[] {
  return text
    .split(INVISIBLE)
    .map((piece, index) =>
      index % 2 ? `U+${piece.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}` : piece,
    );
}

/** Plain text with its invisible characters spelled out, for places that cannot style them. */
export function visibleText(text: string): string {
  return splitInvisible(text)
    .map((piece, index) => (index % 2 ? `‹${piece}›` : piece))
    .join('');
}

/** The start of a text on one line, ending in an ellipsis where it was cut. */
export function oneLine(text: string, length = 120): string {
  const head = text.slice(0, length * 8);
  const characters = [...head.trim().replace(/[\t\r\n ]+/g, ' ')];
  const cut = characters.length > length || head.length < text.length;
  return cut ? `${characters.slice(0, length - 1).join('')}…` : characters.join('');
}
