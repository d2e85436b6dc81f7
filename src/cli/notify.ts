import { randomBytes } from 'node:crypto';
import { CONFIGURED, configuredChannel } from '../channels/configured.ts';
import { Outbox } from '../core/outbox.ts';
import type { Delivery } from '../protocol/alerts.ts';
import { channelName } from '../protocol/channel-name.ts';
import type { Device } from '../protocol/devices.ts';
import { FarhandError } from '../protocol/errors.ts';
import { readConfig } from '../storage/config-file.ts';
import { openLog } from '../storage/daemon-log.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { printJson, table } from './output.ts';

interface Deliveries {
  channels: string[];
  deliveries: Delivery[];
}

/** Longer than the outbox waits for a service. */
const TEST_MS = 20_000;

const pairedDevices = async (): Promise<Device[]> =>
  (await callDaemon<{ devices: Device[] }>('GET', '/api/devices').catch(unlessStopped))?.devices ?? [];

async function testThroughDaemon(wanted?: string): Promise<Delivery[]> {
  const { channels } = await callDaemon<Deliveries>('GET', '/api/deliveries');
  const tests = channels
    .filter((name) => !wanted || name === wanted || name.startsWith(`${wanted}:`))
    .map((channel) => callDaemon<Deliveries>('POST', '/api/alerts/test', { channel }, TEST_MS));
  return (await Promise.all(tests)).flatMap(({ deliveries }) => deliveries);
}

function testDirectly(wanted?: string): Promise<Delivery[]> {
  if (wanted && !CONFIGURED.some((name) => name === wanted)) throw new FarhandError('not-running');
  const paths = farhandPaths();
  const config = readConfig(paths.config);
  const outbox = new Outbox({ ...openLog(paths.log), error() {} });
  for (const name of CONFIGURED) outbox.use(name, configuredChannel(name, config));
  const text = { title: 'Farhand test', body: 'Alerts reach this device while Farhand runs.', path: '/#/' };
  const about = { requestIds: [], sessionIds: [], urgent: false, badge: 0 };
  return outbox.test({ id: randomBytes(8).toString('hex'), kind: 'news', at: Date.now(), ...text, ...about }, wanted);
}

export async function sendTest(channel?: string): Promise<Delivery[]> {
  const deliveries = (await testThroughDaemon(channel).catch(unlessStopped)) ?? (await testDirectly(channel));
  if (!deliveries.length) {
    const fix = channel === 'push' ? 'Turn it on in the app, under Settings > Alerts.' : 'Run `farhand notify setup`.';
    throw new FarhandError('not-found', `${channel ? `${channel} is not` : 'No channel is'} set up. ${fix}`);
  }
  if (deliveries.some(({ result }) => result !== 'sent')) process.exitCode = 1;
  return deliveries;
}

export async function printResults(deliveries: Delivery[]): Promise<void> {
  const devices = await pairedDevices();
  const row = ({ channel, error }: Delivery): string[] => [
    channelName(channel, devices),
    error ? `Test failed. ${error}` : 'Test alert sent.',
  ];
  console.log(table(deliveries.map(row)));
}

export async function test(channel: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const deliveries = await sendTest(channel);
  if (json) printJson({ deliveries });
  else await printResults(deliveries);
}

export async function log({ json }: { json?: boolean }): Promise<void> {
  const { channels, deliveries } = await callDaemon<Deliveries>('GET', '/api/deliveries');
  if (json) return printJson({ channels, deliveries });
  const devices = await pairedDevices();
  const names = channels.map((channel) => channelName(channel, devices)).join(', ');
  console.log(names ? `Channels: ${names}` : 'No channel is set up. Run `farhand notify setup`.');
  const rows = deliveries.toReversed().map(({ at, channel, action, result, title, error = '' }) => {
    const how = result === 'sent' && action === 'retract' ? 'withdrawn' : result;
    return [new Date(at).toLocaleString(), channelName(channel, devices), how, title, error];
  });
  console.log(rows.length ? table(rows) : 'Nothing has been sent since Farhand started.');
}
