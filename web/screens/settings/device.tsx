import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Device } from '../../../src/protocol/devices.ts';
import { ERRORS } from '../../../src/protocol/errors.ts';
import { ROLES } from '../../../src/protocol/roles.ts';
import { change } from '../../connection/api.ts';
import { daemon, may, thisDevice } from '../../state/store.ts';
import { Button } from '../../ui/button.tsx';
import { Field } from '../../ui/field.tsx';
import { Form } from '../../ui/form.tsx';
import { Group, Row } from '../../ui/rows.tsx';
import { Screen } from '../../ui/screen.tsx';
import { Sheet } from '../../ui/sheet.tsx';
import { Prose } from '../../ui/text.tsx';
import { toast } from '../../ui/toast.tsx';
import { PairForm } from '../pair-form.tsx';
import { ROLE_WORDS } from './role-words.ts';
import { Unpair } from './unpair.tsx';

function Rename({ device }: { device: Device }): VNode {
  const [draft, setDraft] = useState(device.name);
  const name = draft.trim();
  return (
    <Form onSubmit={async () => (await change('PATCH', `devices/${device.id}`, { name })) && toast('Renamed')}>
      <Field
        label="Name"
        hint="Shown beside each decision made here."
        value={draft}
        onInput={setDraft}
        control={{ maxLength: 100 }}
      />
      {name && name !== device.name && (
        <Button submit look="primary">
          Save
        </Button>
      )}
    </Form>
  );
}

function howToGetMore({ role }: Device): string | undefined {
  if (!may(role)) return ERRORS['insecure-control'][1];
  const next = ROLES[ROLES.indexOf(role) + 1];
  return next && `For more, run \`farhand pair --role ${next}\` on your computer, then scan or enter the new code.`;
}

export default function ThisDevice(): VNode | null {
  const [sheet, setSheet] = useState<'code' | 'unpair'>();
  const device = thisDevice.value;
  if (!device) return null;
  const more = howToGetMore(device);
  const close = (): void => setSheet(undefined);
  return (
    <Screen title="This device" back="/settings">
      <div class="card">
        <Rename key={device.id} device={device} />
      </div>
      <Group title="Role" note={more && <Prose text={more} />}>
        {ROLES.map((role) => (
          <Row
            key={role}
            icon={may(role) ? 'check' : 'cross'}
            tone={may(role) ? 'good' : 'neutral'}
            title={ROLE_WORDS[role].name}
            detail={ROLE_WORDS[role].can}
          >
            {role === daemon.value?.me.role && <span class="tag">Yours</span>}
          </Row>
        ))}
      </Group>
      <Group>
        <Button look="quiet" onClick={() => setSheet('code')}>
          Enter a new code
        </Button>
        <Button look="quiet" onClick={() => setSheet('unpair')}>
          <span class="bad">Unpair this device</span>
        </Button>
      </Group>
      {sheet === 'code' && (
        <Sheet title="Enter a new code" onClose={close}>
          <PairForm onPaired={close} />
          <Button onClick={close}>Cancel</Button>
        </Sheet>
      )}
      {sheet === 'unpair' && <Unpair device={device} onClose={close} />}
    </Screen>
  );
}
