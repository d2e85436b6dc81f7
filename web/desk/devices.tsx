import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Device } from '../../src/protocol/devices.ts';
import { ROLES } from '../../src/protocol/roles.ts';
import { ROLE_WORDS } from '../screens/settings/role-words.ts';
import { Button } from '../ui/button.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { change, type Overview } from './desk.ts';

function DeviceRow({ id, name, role, pairedAt }: Device): VNode {
  const [asking, setAsking] = useState(false);
  const paired = `Paired ${new Date(pairedAt).toLocaleDateString(undefined, { dateStyle: 'medium' })}`;
  return (
    <Row icon="phone" title={<Text text={name} />} detail={asking ? 'Sign it out for good?' : paired}>
      {asking ? (
        <Button look="danger" onClick={() => change('DELETE', `/api/devices/${id}`)}>
          Sign out
        </Button>
      ) : (
        <select
          aria-label={`Role of ${name}`}
          value={role}
          onChange={({ currentTarget }) => change('PUT', `/desk/devices/${id}/role`, { role: currentTarget.value })}
        >
          {ROLES.map((one) => (
            <option value={one}>{ROLE_WORDS[one].name}</option>
          ))}
        </select>
      )}
      <Button look="quiet" onClick={() => setAsking(!asking)}>
        {asking ? 'Keep' : 'Revoke'}
      </Button>
    </Row>
  );
}

export function Devices({ devices }: Overview): VNode {
  return (
    <Group title="Devices">
      {devices.length === 0 && <Row icon="phone" tone="neutral" title="None yet" detail="Scan the code to pair one." />}
      {devices.map((device) => (
        <DeviceRow key={device.id} {...device} />
      ))}
    </Group>
  );
}
