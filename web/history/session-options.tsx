import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Marks, Session } from '../../src/protocol/sessions.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Sheet } from '../ui/sheet.tsx';
import { titleOf } from './session-row.tsx';

interface Props {
  session: Session;
  /** Resolves with the reason, if the change was refused. */
  mark(changes: Marks): Promise<string | undefined>;
  onClose(): void;
}

export function SessionOptions({ session, mark, onClose }: Props): VNode {
  const { pinned, archived, muted } = session;
  const [name, setName] = useState<string>();
  const [problem, setProblem] = useState<string>();
  async function apply(changes: Marks): Promise<void> {
    const refusal = await mark(changes);
    if (refusal) setProblem(refusal);
    else onClose();
  }
  return (
    <Sheet title={titleOf(session)} onClose={onClose}>
      {name === undefined ? (
        <>
          <Button onClick={() => setName(session.name ?? session.title ?? '')}>Rename</Button>
          <Button onClick={() => apply({ pinned: !pinned })}>{pinned ? 'Unpin' : 'Pin'}</Button>
          {session.status !== 'ended' && (
            <Button onClick={() => apply({ muted: !muted })}>{muted ? 'Unmute alerts' : 'Mute alerts'}</Button>
          )}
          <Button onClick={() => apply({ archived: !archived })}>{archived ? 'Restore' : 'Archive'}</Button>
        </>
      ) : (
        <Form onSubmit={() => apply({ name })}>
          <Field
            label="Name"
            hint="Leave it empty to use the agent’s own title."
            value={name}
            onInput={setName}
            control={{ maxLength: 200, enterKeyHint: 'done' }}
            focus
          />
          <Button look="primary" submit>
            Save
          </Button>
        </Form>
      )}
      {problem && <small role="alert">{problem}</small>}
      <Button look="quiet" onClick={onClose}>
        Cancel
      </Button>
    </Sheet>
  );
}
