import { signal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { NoteList } from '../../src/protocol/vault.ts';
import { useReply } from '../connection/use-reply.ts';
import { GLYPHS } from '../ui/glyphs.ts';
import { Icon } from '../ui/icon.tsx';
import { Empty } from '../ui/notice.tsx';
import { ProgressOf } from '../ui/progress-of.tsx';
import { Facts, Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import { folderOf, titleOf } from './addresses.ts';
import './vault.css';

const TYPING_MS = 250;

/** Outlasts the screen, so that coming back from a note finds the search as it was. */
const typed = signal('');

function Entry({ path, onClick, children }: { path: string; onClick(): unknown; children?: ComponentChildren }): VNode {
  return (
    <button type="button" class="row" onClick={onClick}>
      <span class={children ? 'tile neutral' : 'tile'}>
        <Icon name={children ? 'file' : GLYPHS.folder} />
      </span>
      <span class="row-text">
        <span>
          <Text text={titleOf(path)} />
        </span>
        {children}
      </span>
    </button>
  );
}

interface Props {
  folder: string;
  onFolder(path: string): unknown;
  onNote(path: string): unknown;
}

export function NoteBrowser({ folder, onFolder, onNote }: Props): VNode {
  const [q, setQ] = useState(typed.value.trim());
  useEffect(() => {
    const timer = setTimeout(() => setQ(typed.value.trim()), TYPING_MS);
    return () => clearTimeout(timer);
  }, [typed.value]);
  const asked = useReply<NoteList>(`vault/notes?${new URLSearchParams({ folder, q })}`);
  const { folders = [], notes = [], more = 0, unreadable = 0 } = asked.body ?? {};
  const any = folders.length + notes.length > 0;
  return (
    <div class="vault-notes stack">
      <div class="field">
        <input
          type="search"
          aria-label="Search notes"
          placeholder="Search all notes"
          maxLength={200}
          autocapitalize="off"
          value={typed.value}
          onInput={({ currentTarget }) => {
            typed.value = currentTarget.value;
          }}
        />
      </div>
      <ProgressOf asked={asked} />
      {any && (
        <div class="rows">
          {folders.map((path) => (
            <Entry key={path} path={path} onClick={() => onFolder(path)} />
          ))}
          {notes.map(({ path, changedAt, excerpt }) => (
            <Entry key={path} path={path} onClick={() => onNote(path)}>
              {excerpt && (
                <small class="excerpt">
                  <Text text={excerpt} />
                </small>
              )}
              <small>
                <Facts items={[q && folderOf(path), <Age key="age" at={changedAt} />]} />
              </small>
            </Entry>
          ))}
        </div>
      )}
      {asked.body && !any && (
        <Empty icon="file" title={q ? 'Nothing found' : 'No notes here'}>
          {q ? 'No note has all of those words. Try fewer.' : 'Add one, or search the whole vault.'}
        </Empty>
      )}
      {more > 0 && (
        <small>
          And {more} more. {q ? 'Add a word' : 'Search'} to find them.
        </small>
      )}
      {unreadable > 0 && <small>{unreadable} could not be opened. Check their permissions on your computer.</small>}
    </div>
  );
}
