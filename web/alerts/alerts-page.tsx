import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { channelName } from '../../src/protocol/channel-name.ts';
import { daemon, may, state } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Group, Row, SwitchRow } from '../ui/rows.tsx';
import { Facts, Prose, Text } from '../ui/text.tsx';
import { Age } from '../ui/time.tsx';
import { CHANNEL_FORMS } from './channel-forms.ts';
import { chimeOn, setChime } from './chime.ts';
import { Policy } from './policy.tsx';
import { pushObstacle, pushOn, syncPush, turnPushOff, turnPushOn } from './push.ts';
import { outbox, report, sendTest } from './settings.ts';
import { SettingsScreen } from './settings-screen.tsx';
import { Warnings } from './warnings.tsx';

const FIRST = 5;
const RESULTS = { sent: 'Sent', retrying: 'Will try again', failed: 'Failed' };

function OnThisDevice(): VNode {
  const [busy, setBusy] = useState(false);
  const obstacle = pushObstacle();
  useEffect(() => void (obstacle || syncPush()), [obstacle]);
  const turn = async (on: boolean): Promise<void> => {
    setBusy(true);
    report(await (on ? turnPushOn() : turnPushOff()));
    setBusy(false);
  };
  const test = async (): Promise<void> => report(await sendTest(`push:${daemon.value?.me.id}`), 'Test alert sent');
  return (
    <Group title="On this device" note={obstacle && <Prose text={obstacle} />}>
      <SwitchRow
        icon="bell"
        title="Push notifications"
        detail={obstacle ? 'Not available here' : busy ? 'One moment…' : 'Also while the app is closed'}
        on={Boolean(pushOn.value)}
        disabled={Boolean(obstacle) || busy}
        onChange={turn}
      />
      {pushOn.value && may('approve') && (
        <Button look="quiet" onClick={test}>
          Send a test push
        </Button>
      )}
      <SwitchRow
        icon="phone"
        title="Chime and vibrate"
        detail="While the app is open"
        on={chimeOn.value}
        onChange={setChime}
      />
    </Group>
  );
}

function Channels(): VNode {
  return (
    <Group
      title="Channels"
      note={
        <Prose text="These reach you anywhere, with no open port and no HTTPS. For Telegram, run `farhand telegram setup` on your computer." />
      }
    >
      {Object.entries(CHANNEL_FORMS).map(([name, { about }]) => {
        const failing = state.value.warnings.some(({ id }) => id === `channel:${name}`);
        const status = failing ? <span class="bad">Failing</span> : outbox.value.channels.includes(name) ? 'On' : 'Off';
        return (
          <Row key={name} to={`/settings/alerts/${name}`} title={channelName(name, [])} detail={about}>
            <span class="tag">{status}</span>
          </Row>
        );
      })}
    </Group>
  );
}

function DeliveryLog(): VNode {
  const [all, setAll] = useState(false);
  const { deliveries } = outbox.value;
  return (
    <Group title="Delivery log">
      {deliveries.length === 0 && <Row title="Nothing sent yet" detail="Open a channel above and send a test." />}
      {deliveries.slice(0, all ? undefined : FIRST).map(({ at, channel, title, action, result, error }) => (
        <Row
          key={`${at} ${channel} ${action}`}
          icon={result === 'sent' ? 'check' : result === 'failed' ? 'cross' : 'clock'}
          tone={result === 'sent' ? 'good' : 'bad'}
          title={<Text text={title} />}
          detail={
            <>
              <Facts
                items={[
                  channelName(channel, state.value.devices),
                  result === 'sent' && action === 'retract' ? 'Withdrawn' : RESULTS[result],
                  <Age key="age" at={at} />,
                ]}
              />
              {error && (
                <div>
                  <Text text={error} />
                </div>
              )}
            </>
          }
        />
      ))}
      {!all && deliveries.length > FIRST && (
        <Button look="quiet" onClick={() => setAll(true)}>
          Show all {deliveries.length}
        </Button>
      )}
    </Group>
  );
}

export default function AlertsPage(): VNode {
  return (
    <SettingsScreen title="Alerts" back="/settings" top={[<Warnings key="warnings" />, <OnThisDevice key="device" />]}>
      <Channels />
      <Policy />
      <DeliveryLog />
    </SettingsScreen>
  );
}
