import type { VNode } from 'preact';
import type { Device } from '../../../src/protocol/devices.ts';
import { change } from '../../connection/api.ts';
import { forget, thisDevice } from '../../state/store.ts';
import { Confirm } from '../../ui/confirm.tsx';

export function Unpair({ device, onClose }: { device: Device; onClose(): void }): VNode {
  async function unpair(): Promise<void> {
    const self = device.id === thisDevice.value?.id;
    const done = await change('DELETE', `devices/${device.id}`);
    onClose();
    if (!done || !self) return;
    forget();
    location.hash = '/';
  }
  return (
    <Confirm title={`Unpair ${device.name}?`} verb="Unpair" onConfirm={unpair} onClose={onClose}>
      It loses access at once. To come back, it needs a new code from <code>farhand pair</code>.
    </Confirm>
  );
}
