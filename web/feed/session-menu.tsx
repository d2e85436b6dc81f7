import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Marks, Session } from '../../src/protocol/sessions.ts';
import { SteeringRows } from '../composer/controls.tsx';
import { api } from '../connection/api.ts';
import { SessionFiles } from '../files/session-files.tsx';
import { LaunchRows } from '../launch/action-row.tsx';
import { ModelRows, SwitchSheet } from '../models/session.tsx';
import { now } from '../state/clock.ts';
import { may } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Notice } from '../ui/notice.tsx';
import { Row, SwitchRow } from '../ui/rows.tsx';
import { Sheet } from '../ui/sheet.tsx';
import type { Feed } from './feed.ts';

const MINUTES = [5, 15, 30];

interface Props {
  session: Session;
  /** The feed in view, which may be a sub-agent's. */
  feed: Feed;
  onChanged(): void;
  onClose(): void;
}

export function SessionMenu({ session, feed, onChanged, onClose }: Props): VNode {
  const [name, setName] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [files, setFiles] = useState(false);
  const [switching, setSwitching] = useState(false);
  const locked = !may('approve');

  async function mark(marks: Marks): Promise<boolean> {
    const reply = await api('PATCH', feed.route.slice(1), marks);
    // A toast would be behind the sheet.
    setProblem(reply.ok ? undefined : reply.message);
    if (reply.ok) onChanged();
    return reply.ok;
  }
  function showFrom(time: number): void {
    feed.showFrom(time);
    onClose();
  }
  const clear = (): void =>
    showFrom((feed.page.value?.entries ?? []).reduce((last, { at }) => Math.max(last, at + 1), 0));

  if (files) return <SessionFiles session={session} onClose={onClose} />;
  if (switching) return <SwitchSheet session={session} onClose={onClose} />;
  if (name !== undefined) {
    return (
      <Sheet title="Rename" onClose={onClose}>
        <Form onSubmit={async () => (await mark({ name })) && onClose()}>
          <Field
            label="Name"
            hint="Leave it empty to use the agent’s own title."
            value={name}
            onInput={setName}
            problem={problem}
            control={{ maxLength: 200 }}
            focus
          />
          <div class="pair">
            <Button onClick={onClose}>Cancel</Button>
            <Button look="primary" submit>
              Save
            </Button>
          </div>
        </Form>
      </Sheet>
    );
  }
  return (
    <Sheet title="Session" onClose={onClose}>
      {problem && (
        <Notice icon="warning" warn>
          {problem}
        </Notice>
      )}
      {locked && (
        <Notice icon="info">
          This device can only watch. To change a session, pair it again with the approve role.
        </Notice>
      )}
      <div class="rows menu">
        <SteeringRows session={session} />
        <button type="button" class="row" onClick={() => setFiles(true)}>
          Files
        </button>
        <Row title="Changes" to={`${feed.route}/changes`} />
        {session.capabilities.includes('rules') && <Row title="Permission rules" to={`${feed.route}/rules`} />}
        <button
          type="button"
          class="row"
          disabled={locked}
          onClick={() => setName(session.name ?? session.title ?? '')}
        >
          Rename
        </button>
        <SwitchRow title="Pin" on={Boolean(session.pinned)} disabled={locked} onChange={(pinned) => mark({ pinned })} />
        <SwitchRow
          title="Mute alerts"
          on={Boolean(session.muted)}
          disabled={locked}
          onChange={(muted) => mark({ muted })}
        />
        <button type="button" class="row" onClick={clear}>
          Clear the view
        </button>
        {feed.from.value > 0 && (
          <button type="button" class="row" onClick={() => showFrom(0)}>
            Show all entries
          </button>
        )}
        <ModelRows session={session} onSwitch={() => setSwitching(true)} onDone={onClose} />
        <LaunchRows session={session} onDone={onClose} />
      </div>
      <fieldset class="pair minutes">
        <legend>
          <small>Hide entries older than (nothing is deleted)</small>
        </legend>
        {MINUTES.map((minutes) => (
          <Button key={minutes} onClick={() => showFrom(now.value - minutes * 60_000)}>
            {minutes} min
          </Button>
        ))}
      </fieldset>
      <Button look="quiet" onClick={onClose}>
        Close
      </Button>
    </Sheet>
  );
}
