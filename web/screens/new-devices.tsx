import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { state, thisDevice } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';

const dismissed = signal(0);

/** Announces devices paired after this one until dismissed, so a phone that slept through it still hears. */
export function NewDevices(): VNode | null {
  const seen = Math.max(dismissed.value, thisDevice.value?.pairedAt ?? Infinity, Number(localStorage.devicesSeen ?? 0));
  const [newest, ...others] = state.value.devices
    .filter(({ pairedAt }) => pairedAt > seen)
    .sort((a, b) => b.pairedAt - a.pairedAt);
  if (!newest) return null;
  const dismiss = (): void => {
    localStorage.devicesSeen = dismissed.value = newest.pairedAt;
  };
  return (
    <div role="status">
      <Notice
        icon="phone"
        action={
          <Button look="quiet" onClick={dismiss}>
            OK
          </Button>
        }
      >
        New device{' '}
        <b>
          <Text text={newest.name} />
        </b>{' '}
        paired <Age at={newest.pairedAt} />
        {others.length > 0 && `, after ${others.length} more`}. <a href="#/settings/devices">Not you?</a>
      </Notice>
    </div>
  );
}
