import type { VNode } from 'preact';
import { CardList } from '../cards/card-list.tsx';
import { state } from '../state/store.ts';
import { Empty } from '../ui/notice.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Screen } from '../ui/screen.tsx';
import { Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import { Decisions } from './activity.tsx';
import type { ScreenProps } from './routes.ts';
import { SessionStatus } from './session-status.tsx';

export default function SessionScreen({ param }: ScreenProps): VNode {
  const { sessions, requests, outcomes } = state.value;
  const session = sessions.find(({ id }) => encodeURIComponent(id) === param);
  if (!param)
    return (
      <Empty icon="sessions" title="No session chosen">
        Choose one to see where it runs and what it asked.
      </Empty>
    );
  if (!session) {
    return (
      <Screen title="Session" back="/sessions">
        <Empty icon="sessions" title="This session is gone">
          Go back to see those that are running.
        </Empty>
      </Screen>
    );
  }
  const own = ({ sessionId }: { sessionId: string }): boolean => sessionId === session.id;
  const facts = {
    [session.status === 'failed' ? 'Error' : 'Last reply']: session.statusText,
    Folder: session.cwd,
    Branch: session.branch,
    Model: session.model,
    Mode: session.mode,
  };
  return (
    <Screen
      title={session.name || session.title || session.project}
      back="/sessions"
      aside={<SessionStatus status={session.status} />}
    >
      <CardList requests={requests.filter(own)} />
      <Group>
        {Object.entries(facts).map(
          ([name, text]) => text && <Row key={name} title={name} detail={<Text text={text} />} />,
        )}
        <Row title="Started" detail={<Age at={session.startedAt} />} />
      </Group>
      <Decisions outcomes={outcomes.filter(own)} />
    </Screen>
  );
}
