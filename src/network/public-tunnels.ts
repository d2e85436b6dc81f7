import { join } from 'node:path';
import { writePrivate } from '../system/files.ts';
import { openTunnel, type Tunnel } from './tunnel-process.ts';
import type { Opening, Way } from './way.ts';

const readCloudflared: Tunnel['read'] = (line) => {
  // Only the boxed address counts: errors name api.trycloudflare.com.
  const url = /\|\s+(https:\/\/[a-z0-9-]+\.trycloudflare\.com)\s/.exec(line)?.[1];
  if (url) return { url };
  if (line.includes('Registered tunnel connection')) return { connected: true };
  if (/Unregistered tunnel connection|Retrying connection in/.test(line)) return { connected: false };
  // After a long sleep cloudflared would retry a deleted tunnel for ever.
  if (line.includes('Tunnel not found')) return { fatal: 'Cloudflare has dropped the tunnel.' };
  if (line.includes('429 Too Many Requests'))
    return { fatal: 'Cloudflare is limiting new tunnels from this network. Wait a few minutes.' };
  return /^\S+ (INF|WRN|DBG) /.test(line) || !line ? {} : { complaint: line.replace(/^\S+ ERR /, '') };
};

export function openCloudflared({ listeners, folder, signal }: Opening): Promise<Way> {
  // The ingress rules in the user's own config would publish other services, and not this one.
  const config = join(folder, 'cloudflared.yml');
  writePrivate(config, 'no-autoupdate: true\n');
  const args = ['tunnel', '--config', config, '--url', listeners.loopbackUrl()];
  const advice = 'Check that this computer is online and may connect out on port 7844.';
  return openTunnel({ program: 'cloudflared', args, read: readCloudflared, advice }, signal);
}

const ADD_TOKEN = 'Copy yours from https://dashboard.ngrok.com and run `ngrok config add-authtoken TOKEN`.';
const NGROK_ERRORS: Record<string, string> = {
  105: `ngrok's authtoken is malformed. ${ADD_TOKEN}`,
  107: `ngrok's authtoken is no longer valid. ${ADD_TOKEN}`,
  108: 'This ngrok account may run no more agents. End one at https://dashboard.ngrok.com/agents.',
  121: 'This ngrok is too old. Run `ngrok update`.',
  334: 'Another ngrok is using this account’s domain. End that one first.',
  4018: `ngrok needs an account and its authtoken. ${ADD_TOKEN}`,
};

/** The log is read, not the API on port 4040, which may belong to another ngrok. */
const readNgrok: Tunnel['read'] = (line) => {
  // ngrok's own words are not passed on here, since they can quote the authtoken.
  const [name, code = ''] = /ERR_NGROK_(\d+)/.exec(line) ?? [];
  if (name)
    return { fatal: NGROK_ERRORS[code] ?? `ngrok refused: see https://ngrok.com/docs/errors/err_ngrok_${code}` };
  const url = line.includes('"started tunnel"') && /"url":"(https:\/\/[\w.-]+)"/.exec(line)?.[1];
  if (url) return { url, connected: true };
  if (line.includes('"client session established"')) return { connected: true };
  return line.includes('"failed to reconnect session"') ? { connected: false } : {};
};

export function openNgrok({ listeners, signal }: Opening): Promise<Way> {
  // The inspector would show every request, with its token, to all users of this computer.
  const args = ['http', listeners.loopbackUrl(), '--log=stdout', '--log-format=json', '--inspect=false'];
  const advice = '`ngrok diagnose` tests its connection, and `ngrok config check` its settings.';
  return openTunnel({ program: 'ngrok', args, read: readNgrok, advice }, signal);
}
