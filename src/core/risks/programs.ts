import { checkGit } from './git.ts';
import { readOptions } from './options.ts';
import {
  type Arg,
  type Call,
  checkSecret,
  checkWrite,
  joinArgs,
  NESTED_LABEL,
  pathOf,
  type Scan,
  type Span,
} from './scan.ts';
import { valueAfter, writtenPaths } from './writes.ts';

/** Programs that run another: their options that take a value, and how many operands come before the program. */
const WRAPPERS = new Map<string, [valued: string, skip?: number]>([
  ['sudo', ['-u -g -h -p -C -D -R -T -U --user --group --chdir']],
  ['doas', ['-u -C']],
  ['pkexec', ['--user']],
  ['env', ['-u -C -S --unset --chdir --split-string']],
  ['xargs', ['-a -d -E -I -J -L -n -P -s --max-args --max-procs --delimiter']],
  ['timeout', ['-k -s --kill-after --signal', 1]],
  ['flock', ['-w -E', 1]],
  ['chroot', ['', 1]],
  ['time', ['-f -o']],
  ['nice', ['-n']],
  ['ionice', ['-c -n']],
  ['stdbuf', ['-i -o -e']],
  ['exec', ['-a']],
  ['npx', ['-p --package']],
  ...['command', 'builtin', 'nohup', 'setsid', 'busybox', 'caffeinate', 'bunx', 'gsudo', 'run0'].map(
    (name): [string, [string]] => [name, ['']],
  ),
]);
const ELEVATES = /^(sudo|sudoedit|doas|su|pkexec|run0|runas|gsudo)$/;
const DELETES = /^(rm|rmdir|unlink|shred|srm|rimraf|trash|remove-item|ri|del|erase|rd|clear-content)$/;
const ERASES_DISK = /^(mkfs(\.\w+)?|wipefs|blkdiscard|format-volume|clear-disk)$/;
const DOWNLOADS = /^(curl|wget|fetch|aria2c|xh|https?|iwr|irm|invoke-webrequest|invoke-restmethod)$/;
const SHELLS = /^((ba|da|z|k|a|c|tc|fi)?sh|su)$/;
const INTERPRETERS = /^(python[\d.]*|node|deno|bun|ruby|perl|php|lua|pwsh|powershell|source|\.)$/;
/** Their arguments are text or names; they open no file. */
const OPENS_NOTHING = /^(echo|printf|write-host|write-output|test|\[|basename|dirname)$/;
/** Their first operand is a pattern or a filter. */
const SEARCHES = /^([ef]?grep|rg|ag|sed|awk|jq|yq)$/;
const MOST_WRAPPERS = 16;

function flagDownloadRun(scan: Scan, call: Call, download: Span = call): void {
  const span = { start: Math.min(download.start, call.start), end: Math.max(download.end, call.end) };
  scan.flag('download-run', 'Runs code from a download', span);
}

const isDownloaded = (scan: Scan, arg: Arg): boolean =>
  arg.fetched === true || (scan.downloadedFiles.size > 0 && scan.downloadedFiles.has(pathOf(scan, arg.value) ?? ''));

function checkInterpreter(scan: Scan, call: Call): void {
  const shell = SHELLS.test(call.name);
  const inline = shell ? '--command' : '-c -e -E -p -r -m --eval';
  const options = readOptions(call.args, shell ? '-o -O --command' : inline, call.name !== 'su');
  const first = options.operands[0];
  const code =
    options.value(inline) ?? (options.has('-c') ? options.operands.at(call.name === 'su' ? -1 : 0) : undefined);
  const fromInput = !code && (!first || /^(-|\/dev\/stdin)$/.test(first.value) || (shell && options.has('-s')));
  const source = fromInput ? call.input : (code ?? first);
  if (fromInput && call.download) flagDownloadRun(scan, call, call.download);
  else if (source && isDownloaded(scan, source)) flagDownloadRun(scan, call, source);
  else if (shell && source && (code || fromInput)) scan.script(source, 'bash');
}

function checkScriptRunner(scan: Scan, call: Call): void {
  const { name, args } = call;
  let source: Arg | undefined;
  if (/^(eval|iex|invoke-expression)$/.test(name)) {
    source = joinArgs(args);
    if (call.download || source?.fetched) flagDownloadRun(scan, call, call.download);
    if (source?.fetched) return;
  } else if (/^(pwsh|powershell|cmd)$/.test(name)) {
    const index = args.findIndex(({ value }) => /^(-c(ommand)?|\/\/?[ck])$/i.test(value));
    if (index >= 0) source = joinArgs(args.slice(index + 1));
    if (valueAfter(args, /^-(e|ec|enc\w*)$/i)) scan.flag('unreadable', 'Runs an encoded command', call);
  } else if (name === 'watch') {
    source = joinArgs(readOptions(args, '-n --interval', true).operands);
  } else if (name === 'ssh') {
    source = joinArgs(readOptions(args, '-i -p -o -l -F -J -L -R -D', true).operands.slice(1)) ?? call.input;
  } else if (name === 'trap') {
    source = args[0];
  }
  if (source) scan.script(source, /^(eval|watch|ssh|trap)$/.test(name) ? 'bash' : 'powershell');
}

function checkFind(scan: Scan, call: Call, depth: number): void {
  let inner: Arg[] | undefined;
  for (const arg of call.args) {
    if (inner && /^[;+]$/.test(arg.value)) {
      checkCall(scan, inner, {}, depth + 1);
      inner = undefined;
    } else if (inner) inner.push(arg);
    else if (/^-(exec|ok)(dir)?$/.test(arg.value)) inner = [];
    else if (arg.value === '-delete') flagDelete(scan, call, call.args.slice(0, 1));
  }
}

function flagDelete(scan: Scan, call: Call, targets: Arg[]): void {
  const recursive = call.args.some(({ value }) => /^(-[dfiv]{0,4}r[dfiv]{0,4}|--?recurs\w+|\/s)$/i.test(value));
  scan.flag('delete', recursive ? 'Deletes folders and all in them' : 'Deletes files', call);
  for (const target of targets) checkWrite(scan, target, 'Deletes outside the project');
}

function checkProgram(scan: Scan, call: Call): void {
  const { name, args } = call;
  const { operands, has } = readOptions(args);
  if (!OPENS_NOTHING.test(name)) {
    const pattern = SEARCHES.test(name) && !has('-f') ? operands[0] : undefined;
    for (const arg of args) if (arg !== pattern) checkSecret(scan, arg);
  }
  const written = writtenPaths(call);
  for (const target of written) checkWrite(scan, target);

  if (name === 'git') checkGit(scan, call);
  else if (DELETES.test(name))
    flagDelete(
      scan,
      call,
      operands.filter(({ value }) => !/^\/[sqf]$/i.test(value)),
    );
  else if (ERASES_DISK.test(name)) scan.flag('delete', 'Erases a disk', call);
  else if (name === 'rsync' && args.some(({ value }) => /^--(del|remove-source)/.test(value)))
    flagDelete(scan, call, []);
  else if (SHELLS.test(name) || INTERPRETERS.test(name)) checkInterpreter(scan, call);
  else if (DOWNLOADS.test(name) || /\.download(string|data)$/.test(name)) {
    scan.lastDownload = { start: call.start, end: call.end };
    for (const file of written.map(({ value }) => pathOf(scan, value))) if (file) scan.downloadedFiles.add(file);
  } else if (/^(cd|pushd|chdir|set-location)$/.test(name)) {
    const folder = operands[0]?.value ?? '~';
    scan.cwd = folder === '-' ? undefined : pathOf(scan, folder);
  } else if (name === 'popd') scan.cwd = undefined;
  checkScriptRunner(scan, call);
}

/** Flags what one simple command does, looking through the programs that only start another. */
export function checkCall(scan: Scan, words: Arg[], stdin: Pick<Call, 'input' | 'download'>, depth = 0): void {
  const [program, ...args] = words;
  if (!program) return;
  const name = (program.value.split(/[\\/]/).at(-1) ?? '').toLowerCase().replace(/\.exe$/, '');
  const call: Call = { ...stdin, name, args, start: program.start, end: (args.at(-1) ?? program).end };
  if (depth > MOST_WRAPPERS) {
    scan.flag('unreadable', NESTED_LABEL, call);
    return;
  }
  if (ELEVATES.test(name) || (name === 'start-process' && /^runas$/i.test(valueAfter(args, /^-verb$/i)?.value ?? ''))) {
    scan.flag('sudo', 'Runs as an administrator or another user', program);
  }
  if (isDownloaded(scan, program)) flagDownloadRun(scan, call);
  else if (/^[$`]/.test(name)) scan.flag('unreadable', 'The program is known only when it runs', program);

  const wrapper = WRAPPERS.get(name);
  if (name === 'find') checkFind(scan, call, depth);
  else if (!wrapper) checkProgram(scan, call);
  else {
    const { operands, has, value } = readOptions(args, wrapper[0], true);
    if (name === 'command' && has('-v -V')) return;
    const split = name === 'env' && value('-S --split-string');
    if (split) scan.script(split, 'bash');
    const start = operands.findIndex((arg, index) => index >= (wrapper[1] ?? 0) && !/^(\w+=|-$)/.test(arg.value));
    if (start >= 0) checkCall(scan, operands.slice(start), stdin, depth + 1);
    else if (name === 'sudo' && has('-s -i')) checkInterpreter(scan, { ...call, name: 'sh', args: [] });
  }
}
