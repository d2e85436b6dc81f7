import type { Delivery } from '../../protocol/alerts.ts';
import { channelName } from '../../protocol/channel-name.ts';
import type { PhoneUrl } from '../../protocol/desk.ts';
import type { Device } from '../../protocol/devices.ts';
import type { ErrorBody } from '../../protocol/errors.ts';
import { callDaemon } from '../daemon-client.ts';
import { count } from '../output.ts';
import { note, ok, type Patient, problem, type Verdict } from './check.ts';
import { hasJoined } from './link.ts';

const OWN_AUTHORITY = /^(UNABLE_TO_(VERIFY_LEAF_SIGNATURE|GET_ISSUER_CERT_LOCALLY)|.*SELF_SIGNED_CERT.*)$/;
const RESTART = 'Check this computer’s firewall and VPN, then run `farhand stop` and `farhand start`.';
const FIXES: Record<PhoneUrl['kind'], string> = {
  https: 'Check the tunnel, proxy or certificate: run your `farhand expose` command again, or `farhand expose off`.',
  tailscale: 'Check `tailscale status`, and run `tailscale up` if it is down.',
  lan: RESTART,
  loopback: RESTART,
};

/** Asks as a stranger would. Farhand's own refusal shows that Farhand is what answers there. */
async function knock({ url, kind }: PhoneUrl): Promise<Verdict> {
  try {
    const response = await fetch(`${url}/api/snapshot`, { redirect: 'manual', signal: AbortSignal.timeout(5000) });
    const { error } = ((await response.json().catch(() => undefined)) ?? {}) as Partial<ErrorBody>;
    if (error?.code === 'unpaired') return ok(`${url} answers.`);
    if (error?.code === 'host') return problem(`${url} is refused.`, error.message);
    return problem(`${url} gives HTTP ${response.status}, and not from Farhand.`, FIXES[kind]);
  } catch (error) {
    const why = (error as { cause?: { code?: string } }).cause?.code ?? 'no answer in time';
    if (!OWN_AUTHORITY.test(why)) return problem(`${url} cannot be reached (${why}).`, FIXES[kind]);
    return note(`${url} has a certificate from no public authority.`, 'Install its root certificate on the phone.');
  }
}

export async function addresses({ daemon }: Patient): Promise<Verdict[]> {
  const verdicts = await Promise.all(daemon?.urls.map(knock) ?? []);
  if (!daemon?.urls.every(({ kind }) => kind === 'loopback') || (await hasJoined())) return verdicts;
  const fix = daemon.host
    ? `Farhand was told to listen on ${daemon.host} alone. Drop that \`host\` setting, or use \`farhand expose\`.`
    : 'Connect this computer to Wi-Fi, a LAN or Tailscale, or use `farhand expose`.';
  return [...verdicts, note('No phone can reach a loopback address.', fix)];
}

export async function devices({ daemon }: Patient): Promise<Verdict[]> {
  if (!daemon) return [];
  if (daemon.devices > 0) return [ok(`${count(daemon.devices, 'device')} paired.`)];
  if (await hasJoined()) return [];
  return [problem('No device is paired.', 'Run `farhand pair` and scan the code.')];
}

export async function alerts({ daemon }: Patient): Promise<Verdict[]> {
  if (!daemon) return [];
  const log = await callDaemon<{ channels: string[]; deliveries: Delivery[] }>('GET', '/api/deliveries');
  if (log.channels.length === 0)
    return (await hasJoined()) ? [] : [note('Only an open page gets alerts.', 'Run `farhand notify setup`.')];
  const paired = await callDaemon<{ devices: Device[] }>('GET', '/api/devices');
  return log.channels.map((id) => {
    const name = channelName(id, paired.devices);
    const last = log.deliveries.find(({ channel }) => channel === id);
    if (!last) return note(`${name} has sent nothing since Farhand started.`, 'Try it with `farhand notify test`.');
    if (last.result === 'sent') return ok(`${name} took the last alert.`);
    const fix = 'Check its settings with `farhand config get`, then run `farhand notify test`.';
    return problem(`Alerts are not reaching ${name}. ${last.error}`, fix);
  });
}
