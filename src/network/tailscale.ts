import { setTimeout as delay } from 'node:timers/promises';
import { FarhandError } from '../protocol/errors.ts';
import { runProgram } from './programs.ts';
import { openTunnel, type Tunnel } from './tunnel-process.ts';
import type { Opening, Way } from './way.ts';

interface ServeConfig {
  TCP?: Record<string, unknown>;
  Web?: Record<string, { Handlers?: Record<string, { Proxy?: string }> }>;
  AllowFunnel?: Record<string, boolean>;
  Foreground?: Record<string, ServeConfig>;
}

const PORTS = [443, 8443, 9443, 10_443];
const RECHECK_MS = 60_000;
/** Time for Tailscale to drop the entry of a daemon that has just ended. */
const RELEASE_MS = 1000;

/** This machine's full MagicDNS name, then its short one. */
export async function magicDnsNames(): Promise<[string, string]> {
  const { BackendState, Self } = JSON.parse(await runProgram('tailscale', ['status', '--json', '--peers=false']));
  if (BackendState !== 'Running')
    throw new FarhandError('outside', `Tailscale is not connected (${BackendState}). Run \`tailscale up\`.`);
  const name = String(Self?.DNSName ?? '').replace(/\.$/, '');
  if (!name)
    throw new FarhandError('outside', 'Turn on MagicDNS and HTTPS at https://login.tailscale.com/admin/dns first.');
  return [name, name.replace(/\..*/, '')];
}

/** The lasting entries, then those of each running `tailscale serve`. */
async function serveConfigs(): Promise<ServeConfig[]> {
  const config: ServeConfig = JSON.parse(await runProgram('tailscale', ['serve', 'status', '--json'])) ?? {};
  return [config, ...Object.values(config.Foreground ?? {})];
}

const read: Tunnel['read'] = (line) => {
  const consent = /https:\/\/login\.tailscale\.com\/\S+/.exec(line)?.[0];
  if (consent) return { fatal: `Your tailnet does not allow HTTPS yet. Allow it at ${consent} and try again.` };
  if (/access denied/i.test(line))
    return { fatal: 'Tailscale does not let this user serve. Run `sudo tailscale set --operator=$USER` once.' };
  const url = /^(https:\/\/[\w.:-]+)\/?$/.exec(line.trim())?.[1];
  if (url) return { url, connected: true };
  return /^$|^\|--|^Press |^Available /.test(line) ? {} : { complaint: line };
};

/**
 * Serves in the foreground, on a port that nothing else uses. Such an entry lasts exactly as long as its
 * process, so Farhand never has to change or remove one, and none is left pointing at a dead port.
 */
export async function openTailscale({ listeners, lastUrl, signal }: Opening): Promise<Way> {
  const target = listeners.loopbackUrl();
  const names = await magicDnsNames();
  const urlOf = (port: number): string => new URL(`https://${names[0]}:${port}`).origin;
  const isPublic = (configs: ServeConfig[], port: number): boolean =>
    configs.some(({ AllowFunnel }) => AllowFunnel?.[`${names[0]}:${port}`]);
  const isTaken = (configs: ServeConfig[], port: number): boolean =>
    isPublic(configs, port) || configs.some(({ TCP }) => TCP?.[port]);
  const leadsHere = (configs: ServeConfig[], port: number): boolean =>
    !isPublic(configs, port) &&
    configs.some(({ Web }) => Web?.[`${names[0]}:${port}`]?.Handlers?.['/']?.Proxy === target);

  // Phones stay paired only while the port stays the same.
  const last = PORTS.filter((port) => urlOf(port) === lastUrl);
  let configs = await serveConfigs();
  if (last.some((port) => isTaken(configs, port))) configs = await delay(RELEASE_MS, 0, { signal }).then(serveConfigs);
  const usersOwn = PORTS.find((port) => leadsHere(configs.slice(0, 1), port));
  const port = usersOwn ?? [...last, ...PORTS].find((candidate) => !isTaken(configs, candidate));
  const advice = '`tailscale serve status --json` shows what is served.';
  if (!port) throw new FarhandError('outside', `Tailscale already serves on ${PORTS.join(', ')}. Free one. ${advice}`);

  const confirm = async (): Promise<boolean> => leadsHere(await serveConfigs(), port);
  const args = ['serve', `--https=${port}`, target];
  const tunnel = usersOwn ? undefined : await openTunnel({ program: 'tailscale', args, read, confirm, advice }, signal);
  let checkedAt = performance.now();
  return {
    url: urlOf(port),
    names,
    close: tunnel?.close,
    async check() {
      await tunnel?.check();
      if (performance.now() - checkedAt < RECHECK_MS) return;
      checkedAt = performance.now();
      if ((await magicDnsNames())[0] !== names[0] || !(await confirm()))
        throw new FarhandError('outside', `Tailscale no longer serves ${urlOf(port)} to your tailnet alone.`);
    },
  };
}
