import type { VNode } from 'preact';
import type { Session } from '../../src/protocol/sessions.ts';
import { titleOf } from '../history/session-words.ts';
import { Group, Row } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { Controls } from './controls.tsx';

/** For the inbox: sessions that a pause is holding, which wait for a person just as a request does. */
export default function HeldActions({ sessions }: { sessions: Session[] }): VNode {
  return (
    <>
      {sessions.map((session) => (
        <Group key={session.id}>
          <Row
            to={`/sessions/${encodeURIComponent(session.id)}`}
            title={<Text text={titleOf(session)} />}
            detail={<Text text={session.project} />}
          />
          <Controls session={session} busy />
        </Group>
      ))}
    </>
  );
}
