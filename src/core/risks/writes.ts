import { readOptions } from './options.ts';
import type { Arg, Call } from './scan.ts';

/** The word after a PowerShell parameter or another option that is not in getopt's style. */
export function valueAfter(args: Arg[], name: RegExp): Arg | undefined {
  const index = args.findIndex(({ value }) => name.test(value));
  return index < 0 ? undefined : args[index + 1];
}

function targets({ name, args }: Call): (Arg | undefined)[] {
  const operands = (valued = ''): Arg[] => readOptions(args, valued).operands;
  const option = (names: string): Arg | undefined => readOptions(args, names).value(names);
  switch (name) {
    case 'tee':
    case 'mv':
      return [option('-t --target-directory'), ...operands()];
    case 'touch':
    case 'mkdir':
    case 'truncate':
      return operands('-m -r -d -t -s');
    case 'chmod':
    case 'chown':
    case 'chgrp':
      return operands().slice(args[0]?.value.match(/^-[rwx]+$/) ? 0 : 1);
    case 'cp':
    case 'ln':
    case 'install':
      return [option('-t --target-directory') ?? operands('-m -o -g -S').slice(1).at(-1)];
    case 'rsync':
    case 'scp':
      return operands('-e --exclude --include').slice(1).slice(-1);
    case 'sed':
    case 'perl': {
      const script = name === 'sed' ? '-e -f --expression --file' : '-e -E';
      const options = readOptions(args, `${script} -M -I`);
      // BSD sed takes its backup suffix, often empty, as a word of its own.
      const files = options.operands.filter(({ value }) => value);
      return options.has('-i --in-place') ? files.slice(options.has(script) ? 0 : 1) : [];
    }
    case 'dd':
      return args.filter(({ value }) => value.startsWith('of=')).map((arg) => ({ ...arg, value: arg.value.slice(3) }));
    case 'curl': {
      const options = readOptions(args, '-o --output --output-dir -X -H -d -u -A');
      const url = options.operands.find(({ value }) => value.includes('://'));
      const named =
        url && options.has('-O --remote-name') ? { ...url, value: url.value.split('/').at(-1) ?? '' } : undefined;
      return [options.value('-o --output --output-dir') ?? named];
    }
    case 'wget':
      return [option('-O -P --output-document --directory-prefix')];
    case 'sort':
      return [option('-o --output')];
    case 'unzip':
      return [option('-d')];
    case 'tar': {
      // The first word may be a bundle of options without its dash.
      const dashed = args.map((arg, index) =>
        index || arg.value[0] === '-' ? arg : { ...arg, value: `-${arg.value}` },
      );
      const { has, value } = readOptions(dashed, '-C --directory -f --file');
      return [has('-x --extract') ? value('-C --directory') : has('-c --create') ? value('-f --file') : undefined];
    }
    case 'set-content':
    case 'add-content':
    case 'out-file':
    case 'new-item':
    case 'tee-object':
      return [valueAfter(args, /^-(literal|file)?path$/i) ?? operands()[0]];
    case 'copy-item':
    case 'move-item':
      return [valueAfter(args, /^-dest/i) ?? operands()[1]];
    default:
      return [valueAfter(args, /^-outfile$/i)];
  }
}

/** The files and folders that a program writes, as far as its arguments say. */
export function writtenPaths(call: Call): Arg[] {
  return targets(call).filter((arg): arg is Arg => arg !== undefined && arg.value !== '-');
}
