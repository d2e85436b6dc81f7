import type { VNode } from 'preact';
import type { Session } from '../../src/protocol/sessions.ts';
import { TextSheet } from '../ui/text-sheet.tsx';
import { changeDraft } from './drafts.ts';
import { stored } from './stored.ts';

const quickReplies = stored('quickReplies', ['Continue', 'Yes', 'Run the tests', 'Commit this']);

/** Those that open no dialog at the desk. Any other can be typed in full. */
const COMMANDS = ['/compact', '/clear', '/context', '/init'];

/** Quick replies while the box is empty, and commands after a slash. A tap fills the box, and sends nothing. */
export function Shortcuts({ session, text }: { session: Session; text: string }): VNode | null {
  const typed = session.route === 'typed';
  const known = (command: string): boolean => command !== '/context' || session.capabilities.includes('context');
  const commands = typed ? COMMANDS.filter(known) : [];
  if (!typed && /^\/[\w:-]*(\s|$)/.test(text))
    return <small role="alert">Slash commands need a session that runs in tmux.</small>;
  const offered = text
    ? commands.filter((command) => command.startsWith(text) && command !== text)
    : [...quickReplies.value, ...commands];
  if (!offered.length) return null;
  return (
    <fieldset class="shortcuts" aria-label="Quick replies">
      {offered.map((words) => (
        <button
          key={words}
          type="button"
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => changeDraft(session.id, () => ({ text: words }))}
        >
          <span>{words}</span>
        </button>
      ))}
    </fieldset>
  );
}

export function EditQuickReplies({ onClose }: { onClose(): void }): VNode {
  function save(text: string): undefined {
    quickReplies.value = [...new Set(text.split('\n').map((line) => line.trim()))].filter(Boolean);
  }
  const text = quickReplies.value.join('\n');
  return (
    <TextSheet multiline title="Quick replies" label="One on each line" text={text} onSave={save} onClose={onClose} />
  );
}
