import { type Options, readOptions } from './options.ts';
import { type Call, checkWrite, type Scan } from './scan.ts';

function loss(action: string, { has, operands }: Options, call: Call): string | false {
  const first = operands[0]?.value ?? '';
  const discards = 'Discards uncommitted changes';
  switch (action) {
    case 'clean':
      return !has('-n --dry-run') && 'Deletes untracked files';
    case 'rm':
      return !has('-n --dry-run --cached') && 'Deletes files';
    case 'reset':
      return has('--hard') && discards;
    case 'checkout':
      return (has('-f --force') || call.args.some(({ value }) => value === '--' || value === '.')) && discards;
    case 'switch':
      return has('-f --force --discard-changes') && discards;
    case 'restore':
      return (!has('-S --staged') || has('-W --worktree')) && discards;
    case 'branch':
    case 'tag':
      return has('-d -D --delete') && `Deletes a ${action}`;
    case 'update-ref':
      return has('-d') && 'Deletes a branch or tag';
    case 'stash':
      return ['drop', 'clear'].includes(first) && 'Deletes stashed changes';
    case 'worktree':
      return first === 'remove' && 'Deletes a worktree';
    case 'reflog':
      return ['expire', 'delete'].includes(first) && 'Deletes recovery history';
    case 'push':
      return (
        (has('-d --delete --prune') || operands.some(({ value }) => /^:./.test(value))) &&
        'Deletes a remote branch or tag'
      );
    default:
      return false;
  }
}

export function checkGit(scan: Scan, call: Call): void {
  const global = readOptions(call.args, '-C -c --git-dir --work-tree --namespace', true);
  const [action, ...args] = global.operands;
  if (!action) return;
  const options = readOptions(args, '-o --push-option -e --exclude -m -b -s --source --depth --branch');
  const label = loss(action.value, options, call);
  if (label) scan.flag('delete', label, call);

  const forced =
    options.has('-f --force --force-with-lease --mirror') || options.operands.some(({ value }) => value[0] === '+');
  if (action.value === 'push' && forced) scan.flag('force-push', 'Force-pushes over remote history', call);

  const folder = global.value('-C --work-tree');
  const changes =
    label || /^(add|am|apply|checkout|cherry-pick|commit|merge|mv|pull|rebase|reset|switch)$/.test(action.value);
  if (changes) checkWrite(scan, folder ?? { ...call, value: '.' }, 'Changes a repository outside the project');
  const clone = action.value === 'clone' && options.operands[1];
  if (clone) checkWrite(scan, clone);
  if (action.value === 'config' && options.has('--global --system') && options.operands.length > 1) {
    checkWrite(scan, { ...call, value: '~/.gitconfig' });
  }
}
