export interface Held {
  ctrl?: boolean;
  alt?: boolean;
}

const ESC = '\x1b';

/** What a key sends while Ctrl or Alt is held. */
export function withHeld(data: string, { ctrl, alt }: Held): string {
  if (!ctrl && !alt) return data;
  const cursorKey = data.startsWith(ESC) && data.slice(1).match(/^[[O]([A-DHF])$/)?.[1];
  if (cursorKey) return `${ESC}[1;${1 + (alt ? 2 : 0) + (ctrl ? 4 : 0)}${cursorKey}`;
  if (data.length > 1) return data;
  const control = /[a-z@[\\\]^_ ]/i.test(data)
    ? String.fromCharCode(data.charCodeAt(0) & 31)
    : { '?': '\x7f', '/': '\x1f' }[data];
  return (alt ? ESC : '') + (ctrl ? (control ?? data) : data);
}

const MOST_LINES = 200;

/** The last command with what it printed, found by the prompt that the last line shows. Without one, the last lines. */
export function lastOutput(lines: string[]): string {
  const prompt = lines.at(-1) ?? '';
  const start = lines.findLastIndex((line) => line.startsWith(`${prompt} `));
  const output =
    start === -1 ? lines.slice(-50) : lines.slice(start, lines.findLastIndex((line) => line !== prompt) + 1);
  const cut = output.length - MOST_LINES;
  return (cut > 1 ? [output[0], `[${cut} lines left out]`, ...output.slice(cut + 1)] : output).join('\n').trim();
}

/** A fence longer than any run of backticks inside it. */
export function fenced(text: string): string {
  const fence = (text.match(/`{3,}/g) ?? []).reduce(
    (most, run) => (run.length < most.length ? most : `${run}\``),
    '```',
  );
  return `${fence}\n${text}\n${fence}`;
}
