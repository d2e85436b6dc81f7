import { checkCall } from './programs.ts';
import { type Arg, argIn, checkSecret, checkWrite, type Scan, type Span } from './scan.ts';

/** A comment, a here-string, a quoted string, an operator or a bare word. */
const TOKEN =
  /<#[\s\S]*?(?:#>|$)|#.*|`\r?\n|@(['"])\r?\n[\s\S]*?(?:\n\1@|$)|'(?:''|[^'])*'?|"(?:`[\s\S]|[^"])*"?|[\d*]?>>?(?:&\d)?|\|\||[|;&\n(){}]|[^\s|;&(){}>'",]+/g;

/** Splits PowerShell into its commands and pipes. Expressions and control flow are not followed. */
export function scanPowerShell(scan: Scan, source: Arg): void {
  const outer: { words: Arg[]; download?: Span; earlier?: Span }[] = [];
  let words: Arg[] = [];
  let download: Span | undefined;
  let lineDownload = scan.lastDownload;
  let redirected = false;

  function finish(): void {
    const assigned = words[1]?.value === '=' ? words.slice(2) : words;
    if (!/^\$/.test(assigned[0]?.value ?? '')) checkCall(scan, assigned, { download });
    words = [];
  }

  for (const { 0: text, index } of source.value.matchAll(TOKEN)) {
    if (/^(<?#|`\s|.?>&)/.test(text)) continue;
    const arg = argIn(source, index, index + text.length, /^['"]/.test(text) ? text.slice(1, -1) : text);
    if (text === '(') {
      outer.push({ words, download, earlier: scan.lastDownload });
      // A method call such as .DownloadString( counts as a command of its own.
      if (words.at(-1)?.value[0] === '.') checkCall(scan, words.slice(-1), {});
      words = [];
    } else if (text === ')') {
      finish();
      const group = outer.pop();
      ({ words, download } = { words: group?.words ?? [], download: group?.download });
      if (words.length) words.push({ ...arg, value: '$_', fetched: scan.lastDownload !== group?.earlier });
    } else if (/^(\|\|?|[;&\n{}])$/.test(text)) {
      finish();
      if (text !== '|') lineDownload = scan.lastDownload;
      download = scan.lastDownload === lineDownload ? undefined : scan.lastDownload;
    } else if (/^[\d*]?>/.test(text)) {
      redirected = true;
    } else if (redirected) {
      checkSecret(scan, arg);
      checkWrite(scan, arg);
      redirected = false;
    } else words.push(arg);
  }
  finish();
  if (outer.length) scan.flag('unreadable', 'Could not be read as a PowerShell command', source);
}
