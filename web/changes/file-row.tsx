import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ChangedFile, FileChange, Side } from '../../src/protocol/changes.ts';
import { Diff } from '../cards/diff.tsx';
import { useReply } from '../connection/use-reply.ts';
import { Chips } from '../ui/chips.tsx';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { ProgressOf } from '../ui/progress-of.tsx';
import { Facts, Text } from '../ui/text.tsx';

const STATUSES: Record<ChangedFile['status'], [letter: string, tone: string]> = {
  added: ['A', 'good'],
  untracked: ['U', 'good'],
  modified: ['M', ''],
  renamed: ['R', ''],
  deleted: ['D', 'bad'],
  conflicted: ['!', 'bad'],
};
const SIDES: Record<Side, string> = { all: 'All', staged: 'Staged', unstaged: 'Not staged' };

export function Counts({ added, removed }: Pick<ChangedFile, 'added' | 'removed'>): VNode {
  return (
    <span class="line-counts">
      {Boolean(added) && <b class="good">+{added?.toLocaleString()}</b>}{' '}
      {Boolean(removed) && <b class="bad">−{removed?.toLocaleString()}</b>}
    </span>
  );
}

interface Props {
  file: ChangedFile;
  url: string;
}

function FileDiff({ file, url }: Props): VNode {
  const [chosen, choose] = useState<Side>('all');
  const partly = file.staged && file.unstaged;
  const side = partly ? chosen : 'all';
  const asked = useReply<FileChange>(`${url}/diff?${new URLSearchParams({ path: file.path, side })}`, file);
  const { part, note } = asked.body ?? {};
  return (
    <div class="stack">
      {partly && <Chips label="Which changes" options={SIDES} value={side} onChange={choose} />}
      <ProgressOf asked={asked} />
      {note && (
        <Notice icon="info">
          <Text text={note} />
        </Notice>
      )}
      {part && <Diff key={side} part={part} risks={[]} />}
    </div>
  );
}

/** A file's name, which opens to its diff and stays in view while that is read. */
export function FileRow({ file, url, alone }: Props & { alone: boolean }): VNode {
  const [open, setOpen] = useState(alone);
  const [letter, tone] = STATUSES[file.status];
  const nameAt = file.path.lastIndexOf('/', file.path.length - 2) + 1;
  const facts = [
    file.path.slice(0, nameAt),
    file.from ? `renamed from ${file.from}` : file.status,
    file.staged && (file.unstaged ? 'partly staged' : 'staged'),
    file.submodule && 'submodule',
    file.secret && 'secret',
  ];
  function toggle({ currentTarget }: { currentTarget: HTMLElement }): void {
    // Closing a long diff from its middle would otherwise land far down the list.
    if (open) requestAnimationFrame(() => currentTarget.scrollIntoView({ block: 'nearest' }));
    setOpen(!open);
  }
  return (
    <div class="changed-file">
      <button type="button" class="row" aria-expanded={open} onClick={toggle}>
        <b class={`tile ${tone}`} aria-hidden="true">
          {letter}
        </b>
        <span class="row-text">
          <span>
            <Text text={file.path.slice(nameAt)} />
          </span>
          <small>
            <Facts items={facts} />
          </small>
        </span>
        <Counts {...file} />
        <Icon name="next" />
      </button>
      {open && <FileDiff file={file} url={url} />}
    </div>
  );
}
