import type { Risk } from '../../protocol/content.ts';
import { isOutside, isSecret, locate, type Place } from './paths.ts';

export interface Span {
  start: number;
  end: number;
}

/** One word of a command, without its quotes. Its span is in the text that the person sees. */
export interface Arg extends Span {
  value: string;
  /** Where `value` starts, when it stands there letter for letter. */
  verbatimAt?: number;
  /** It holds the output of a download. */
  fetched?: boolean;
}

/** One program with its arguments. */
export interface Call extends Span {
  name: string;
  args: Arg[];
  /** Text given on standard input: a here-document, or what `echo` pipes in. */
  input?: Arg;
  /** The download that is piped in. */
  download?: Span;
}

export type Dialect = 'bash' | 'powershell';

/** What is known at one point of a command. */
export interface Scan {
  place: Place;
  cwd: string | undefined;
  variables: Map<string, string>;
  lastDownload?: Span;
  downloadedFiles: Set<string>;
  flag(kind: Risk['kind'], label: string, span: Span): void;
  /** Scans a word that is itself a script. */
  script(source: Arg, dialect: Dialect): void;
}

export const SECRET_LABEL = 'Touches a file that may hold secrets';
export const LARGE_LABEL = 'Too large to check';
export const NESTED_LABEL = 'Nested too deeply to check';
export const OUTSIDE_LABEL = 'Writes outside the project';

/** A range of a script as a range of the visible text: the whole script, where escapes have shifted it. */
export function spanIn(source: Arg, start: number, end: number): Span {
  const at = source.verbatimAt;
  if (at === undefined) return { start: source.start, end: source.end };
  const clamp = (index: number): number => at + Math.max(0, Math.min(index, source.value.length));
  return { start: clamp(start), end: clamp(Math.max(start, end)) };
}

/** The word that a range of a script spells. */
export function argIn(source: Arg, start: number, end: number, value: string): Arg {
  const span = spanIn(source, start, end);
  const quote = source.value.startsWith(value, start) ? 0 : 1;
  const verbatim =
    source.verbatimAt !== undefined &&
    value.length + quote <= end - start &&
    source.value.startsWith(value, start + quote);
  return { ...span, value, verbatimAt: verbatim ? span.start + quote : undefined };
}

/** Several words as the one script that `eval` or `ssh` makes of them. */
export function joinArgs(args: Arg[]): Arg | undefined {
  const [first, last] = [args[0], args.at(-1)];
  if (!first || !last || first === last) return first;
  const value = args.map((arg) => arg.value).join(' ');
  return { start: first.start, end: last.end, value, fetched: args.some((arg) => arg.fetched) };
}

/** Fills in the variables whose values are known. */
export function expand(scan: Scan, value: string): string {
  return value.replace(/\$(?:env:)?(\w+)|\$\{(\w+)\}/g, (whole, bare?: string, braced?: string) => {
    const name = bare ?? braced ?? '';
    return (name === 'PWD' ? scan.cwd : scan.variables.get(name)) ?? whole;
  });
}

/** The absolute path that a word names, unless it is known only once the command runs. */
export function pathOf(scan: Scan, value: string): string | undefined {
  const file = value.length > 1024 ? value : expand(scan, value);
  if (/^([$`]|[<>]\()/.test(file)) return undefined;
  return locate(file.replace(/^~(?=\w)/, '~/../'), scan.cwd, scan.place);
}

export function checkWrite(scan: Scan, target: Arg, label = OUTSIDE_LABEL): void {
  if (isOutside(pathOf(scan, target.value), scan.place)) scan.flag('outside-project', label, target);
}

/** Also finds the path in `--file=path`, `@path` and `host:path`. */
export function checkSecret(scan: Scan, arg: Arg): void {
  if (arg.value.length > 1024 || /^https?:|^--(exclude|ignore)/.test(arg.value)) return;
  const file = arg.value.replace(/^.*[=@:]/, '');
  if (/\s/.test(file) && !/^[~/\\.$]/.test(file)) return;
  if (file && isSecret(pathOf(scan, file) ?? file)) scan.flag('secret', SECRET_LABEL, arg);
}
