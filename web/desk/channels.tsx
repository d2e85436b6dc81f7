import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Delivery } from '../../src/protocol/alerts.ts';
import { channelName } from '../../src/protocol/channel-name.ts';
import { Button } from '../ui/button.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Prose, Text } from '../ui/text.tsx';
import { change, type Overview } from './desk.ts';
import { QrCode } from './qr-code.tsx';

/** None passes for another when a topic is typed. */
const LETTERS = 'abcdefghijkmnpqrstuvwxyz23456789';

function ChannelRow({ channel, title, last }: { channel: string; title: string; last?: Delivery }): VNode {
  const [testing, setTesting] = useState(false);
  const test = (): Promise<void> => {
    setTesting(true);
    return change('POST', '/api/alerts/test', { channel }).finally(() => setTesting(false));
  };
  const state = last ? (last.error ?? `Last sent at ${new Date(last.at).toLocaleTimeString()}`) : 'Nothing sent yet';
  return (
    <Row
      icon={last ? (last.error ? 'warning' : 'check') : 'clock'}
      tone={last ? (last.error ? 'bad' : 'good') : 'neutral'}
      title={<Text text={title} />}
      detail={<Prose text={testing ? 'Sending…' : state} />}
    >
      <Button look="quiet" disabled={testing} onClick={test}>
        Test
      </Button>
    </Row>
  );
}

export function Channels({ channels, deliveries, devices, server, topic }: Overview): VNode {
  const [shown, setShown] = useState(false);
  const setUp = (): Promise<void> => {
    setShown(true);
    const letters = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => LETTERS[byte % 32]);
    return change('PATCH', '/api/settings', { 'ntfy.topic': `farhand-${letters.join('')}` });
  };
  return (
    <Group
      title="Alerts"
      note={<Prose text="For Bark, a webhook or your own ntfy server, run `farhand notify setup`." />}
    >
      {channels.map((name) => (
        <ChannelRow
          key={name}
          channel={name}
          title={channelName(name, devices)}
          last={deliveries.find(({ channel }) => channel === name)}
        />
      ))}
      {topic ? (
        <Row icon="key" title="Subscribe in the ntfy app" detail="Keep the topic secret.">
          <Button look="quiet" onClick={() => setShown(!shown)}>
            {shown ? 'Hide' : 'Show'}
          </Button>
        </Row>
      ) : (
        <Row icon="inbox" title="Alerts with the app closed" detail={`Short summaries pass through ${server}.`}>
          <Button look="primary" onClick={setUp}>
            Set up ntfy
          </Button>
        </Row>
      )}
      {topic && shown && (
        <div class="row subscribe">
          <QrCode text={`${server}/${topic}`} label="QR code of the ntfy topic" />
          <small>
            Scan it, or tap + in the ntfy app and enter<code>{topic}</code>on {server}. Then press Test.
          </small>
        </div>
      )}
    </Group>
  );
}
