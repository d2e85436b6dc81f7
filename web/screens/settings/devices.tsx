import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Device } from '../../../src/protocol/devices.ts';
import { may, state, thisDevice } from '../../state/store.ts';
import { Button } from '../../ui/button.tsx';
import { Empty } from '../../ui/notice.tsx';
import { Group, Row } from '../../ui/rows.tsx';
import { Screen } from '../../ui/screen.tsx';
import { Prose, Text } from '../../ui/text.tsx';
import { Age } from '../../ui/time.tsx';
import { ROLE_WORDS } from './role-words.ts';
import { Unpair } from './unpair.tsx';

export default function Devices(): VNode {
  const [leaving, setLeaving] = useState<Device>();
  const others = state.value.devices.filter((device) => device !== thisDevice.value);
  return (
    <Screen title="Other devices" back="/settings">
      {others.length === 0 ? (
        <Empty icon="phone" title="No other devices">
          To add one, run <code>farhand pair</code> on your computer.
        </Empty>
      ) : (
        <Group
          note={
            !may('control') && (
              <Prose text="To remove one, use `farhand devices` on your computer, or a device with the control role." />
            )
          }
        >
          {others.map((device) => (
            <Row
              key={device.id}
              icon="phone"
              title={<Text text={device.name} />}
              detail={
                <>
                  {ROLE_WORDS[device.role].name} · paired <Age at={device.pairedAt} />
                </>
              }
            >
              {may('control') && (
                <Button look="quiet" onClick={() => setLeaving(device)}>
                  <span class="bad">Unpair</span>
                </Button>
              )}
            </Row>
          ))}
        </Group>
      )}
      {leaving && <Unpair device={leaving} onClose={() => setLeaving(undefined)} />}
    </Screen>
  );
}
