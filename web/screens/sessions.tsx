import type { VNode } from 'preact';
import type { Session } from '../../src/protocol/sessions.ts';
import { state } from '../state/store.ts';
import { Empty } from '../ui/notice.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Screen } from '../ui/screen.tsx';
import { Facts, Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import { SessionStatus, urgency } from './session-status.tsx';

function SessionRow({ session }: { session: Session }): VNode {
  const { id, project, branch, status, statusText, activeAt } = session;
  const title = session.name || session.title;
  return (
    <Row
      to={`/sessions/${encodeURIComponent(id)}`}
      title={
        <span class="clamp">
          <Text text={title ?? project} />
        </span>
      }
      detail={
        <>
          <Facts items={[title && project, branch, <Age key="age" at={activeAt} />]} />
          {statusText && (
            <span class="clamp">
              <Text text={statusText} />
            </span>
          )}
        </>
      }
    >
      <SessionStatus status={status} />
    </Row>
  );
}

export default function Sessions(): VNode {
  const sorted = state.value.sessions.toSorted(
    (a, b) => urgency(a.status) - urgency(b.status) || b.startedAt - a.startedAt,
  );
  const group = (title: string, sessions: Session[]): VNode | false =>
    sessions.length > 0 && (
      <Group title={title}>
        {sessions.map((session) => (
          <SessionRow key={session.id} session={session} />
        ))}
      </Group>
    );
  return (
    <Screen title="Sessions">
      {sorted.length === 0 && (
        <Empty icon="sessions" title="No sessions yet">
          Run <code>claude</code> in any terminal on your computer, and it shows up here.
        </Empty>
      )}
      {group(
        'Running',
        sorted.filter(({ status }) => status !== 'ended'),
      )}
      {group(
        'Ended',
        sorted.filter(({ status }) => status === 'ended'),
      )}
    </Screen>
  );
}
