import type { VNode } from 'preact';
import type { Machine } from '../../src/protocol/machines.ts';
import type { Role } from '../../src/protocol/roles.ts';
import { Notice } from '../ui/notice.tsx';
import { Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import './machines.css';

/** Why nothing can be done on a machine: it is offline, or else it gives the hub less than `needs`. */
export default function MachineNotice({ machine, needs }: { machine: Machine; needs?: Role }): VNode {
  const { name, online, lastSeen } = machine;
  return online ? (
    <Notice icon="key">
      <Text text={name} /> does not let this hub do that. There, run <code>farhand link role {needs}</code>.
    </Notice>
  ) : (
    <Notice icon="warning" warn>
      <Text text={name} /> is offline, last seen <Age at={lastSeen} />. This works again when it is back.
    </Notice>
  );
}
