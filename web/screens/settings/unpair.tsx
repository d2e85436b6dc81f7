import type { VNode } from 'preact';
import type { Device } from '../../../src/protocol/devices.ts';
import { change } from '../../connection/api.ts';
import { forget, thisDevice } from '../../state/store.ts';
import { Button } from '../../ui/button.tsx';
import { Sheet } from '../../ui/sheet.tsx';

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
    <Sheet title={`Unpair ${device.name}?`} onClose={onClose}>
      <p>
        It loses access at once. To come back, it needs a new code from <code>farhand pair</code>.
      </p>
      <div class="pair">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="danger" onClick={unpair}>
          Unpair
        </Button>
      </div>
    </Sheet>
  );
}
