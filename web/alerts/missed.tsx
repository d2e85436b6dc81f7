import type { VNode } from 'preact';
import { Button } from '../ui/button.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Facts, Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import { hasCard, markSeen, unseen } from './seen.ts';

export function Missed(): VNode | null {
  const missed = unseen.value.filter((alert) => !hasCard(alert));
  if (!missed.length) return null;
  return (
    <Group title="While you were away">
      {missed.map(({ id, kind, title, body, path, at, resolved }) => (
        <Row
          key={id}
          icon={kind === 'done' ? 'check' : kind === 'failed' || kind === 'stalled' ? 'warning' : 'bell'}
          tone={kind === 'done' ? 'good' : kind === 'failed' ? 'bad' : 'neutral'}
          to={path === '/#/' ? undefined : path.slice(2)}
          title={<Text text={title} />}
          detail={
            <>
              <span class="clamp">
                <Text text={body} />
              </span>
              <Facts items={[resolved, <Age key="age" at={at} />]} />
            </>
          }
        />
      ))}
      <Button look="quiet" onClick={() => markSeen(missed)}>
        Clear
      </Button>
    </Group>
  );
}
