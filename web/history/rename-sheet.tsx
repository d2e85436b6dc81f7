import type { VNode } from 'preact';
import type { Marks, Session } from '../../src/protocol/sessions.ts';
import { TextSheet } from '../ui/text-sheet.tsx';

export interface Marking {
  session: Session;
  /** Resolves with the reason, if the change was refused. */
  mark(changes: Marks): Promise<string | undefined>;
  onClose(): void;
}

export function RenameSheet({ session, mark, onClose }: Marking): VNode {
  return (
    <TextSheet
      title="Rename"
      label="Name"
      hint="Leave it empty to use the agent’s own title."
      text={session.name ?? session.title ?? ''}
      control={{ maxLength: 200, enterKeyHint: 'done' }}
      onSave={(name) => mark({ name })}
      onClose={onClose}
    />
  );
}
