import type { VNode } from 'preact';
import { state } from '../state/store.ts';
import { Group, Row } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';

/** An empty inbox says nothing about a machine that cannot be heard. */
export default function OfflineMachines(): VNode | null {
  const [first, ...others] = state.value.machines.filter(({ online }) => !online);
  if (!first) return null;
  return (
    <Group>
      <Row
        icon="desk"
        tone="neutral"
        to="/settings/machines"
        title={<Text text={others.length ? `${others.length + 1} machines are offline` : `${first.name} is offline`} />}
        detail={
          others.length ? (
            'Their requests cannot reach you here'
          ) : (
            <>
              Last seen <Age at={first.lastSeen} />
            </>
          )
        }
      />
    </Group>
  );
}
