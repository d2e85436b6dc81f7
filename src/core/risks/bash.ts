import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word } from 'unbash';
import { checkCall } from './programs.ts';
import {
  type Arg,
  argIn,
  type Call,
  checkSecret,
  checkWrite,
  expand,
  joinArgs,
  LARGE_LABEL,
  NESTED_LABEL,
  pathOf,
  type Scan,
  spanIn,
} from './scan.ts';

type Stdin = Pick<Call, 'input' | 'download'>;

/** The parser reads a substitution again at each level that encloses it. */
const DEEPEST_SUBSTITUTION = 8;
/** Each substitution or here-document can cost a pass over the script. This bounds their count times its length. */
const MOST_WORK = 3_000_000;

/** Walks one script in the order it runs. `source` places its ranges in the visible text. */
function walk(scan: Scan, source: Arg, root: SyntaxNode): void {
  let printed: Arg | undefined;
  let depth = 0;

  function readWord(word: Word): Arg {
    const earlier = scan.lastDownload;
    visit(word, {});
    return { ...argIn(source, word.pos, word.end, word.value), fetched: scan.lastDownload !== earlier };
  }

  /** Returns the text that it puts on standard input. */
  function redirect(node: Redirection): Arg | undefined {
    if (node.type === 'HereDoc') {
      visit(node.body, {});
      return argIn(source, node.body.pos, node.body.end, node.body.text);
    }
    const target = node.target && readWord(node.target);
    if (!target || node.type === 'HereString') return target;
    if (node.operator.endsWith('&') && /^(\d+-?|-)$/.test(target.value)) return undefined;
    checkSecret(scan, target);
    if (node.operator.includes('>')) checkWrite(scan, target);
    return target.fetched ? target : undefined;
  }

  function command(node: Command, stdin: Stdin): void {
    const words: Arg[] = node.name ? [readWord(node.name)] : [];
    const program = words[0];
    if (program?.value[0] === '$' && program.value.length < 100) program.value = expand(scan, program.value);
    let input = stdin.input;
    for (const child of [...node.prefix, ...node.suffix]) {
      if (child.type === 'Word') words.push(readWord(child));
      else if (child.type === 'Assignment') visit(child, {});
      else input = redirect(child) ?? input;
    }
    const earlier = scan.lastDownload;
    checkCall(scan, words, { ...stdin, input });
    if (scan.lastDownload !== earlier) {
      const saved = node.redirects.find(({ operator }) => operator === '>');
      const file = saved?.type === 'Redirect' && saved.target && pathOf(scan, saved.target.value);
      if (file) scan.downloadedFiles.add(file);
    }
    const name = program?.value ?? '';
    printed = /^(echo|printf)$/.test(name) ? joinArgs(words.slice(1)) : name === 'cat' ? input : undefined;
  }

  function visit(node: SyntaxNode, stdin: Stdin): void {
    const cwd = scan.cwd;
    switch (node.type) {
      case 'Command':
        command(node, stdin);
        return;
      case 'Redirect':
      case 'HereDoc':
      case 'HereString':
        redirect(node);
        return;
      case 'Pipeline': {
        const earlier = scan.lastDownload;
        let piped = stdin;
        for (const stage of node.commands) {
          printed = undefined;
          visit(stage, piped);
          piped = { input: printed, download: scan.lastDownload === earlier ? stdin.download : scan.lastDownload };
          if (node.commands.length > 1) scan.cwd = cwd;
        }
        return;
      }
      case 'Assignment':
        if (node.value.type === 'Word' && node.value.value.length < 256) {
          scan.variables.set(node.name, expand(scan, node.value.value).slice(0, 256));
        } else scan.variables.delete(node.name);
        break;
      case 'Subshell':
        forEachChild(node, (child) => visit(child, stdin));
        scan.cwd = cwd;
        return;
      case 'CommandExpansion':
      case 'ArithmeticCommandExpansion':
      case 'ProcessSubstitution':
        if (++depth > DEEPEST_SUBSTITUTION) scan.flag('unreadable', NESTED_LABEL, spanIn(source, node.pos, node.end));
        else if (node.script) visit(node.script, stdin);
        depth--;
        scan.cwd = cwd;
        return;
      case 'Script':
        // Backticks with escapes inside are parsed from a decoded copy, which has positions of its own.
        if (node !== root && node.source !== undefined) {
          walk(scan, { start: source.start, end: source.end, value: node.source }, node);
          return;
        }
        if (node.errors?.[0]) {
          const from = Math.min(node.errors[0].pos, node.end - 1);
          scan.flag('unreadable', 'Could not be read as a shell command', spanIn(source, from, node.end));
        }
    }
    forEachChild(node, (child) => visit(child, stdin));
  }

  visit(root, {});
}

export function scanBash(scan: Scan, source: Arg): void {
  const passes = source.value.match(/[$<>]\(|<</g)?.length ?? 0;
  if (passes * source.value.length > MOST_WORK) scan.flag('unreadable', LARGE_LABEL, source);
  else walk(scan, source, parse(source.value));
}
