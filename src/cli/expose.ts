import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { FarhandError } from '../protocol/errors.ts';
import type { Expose, ExposeState } from '../protocol/expose.ts';
import type { Role } from '../protocol/roles.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { bold, printJson, table } from './output.ts';
import { pair, printQrCode } from './pair.ts';

type Mode = Expose['mode'];

interface Options {
  cert?: string;
  key?: string;
  name?: string;
  check: boolean;
  role: Role;
  json?: boolean;
}

const CHANGE_MS = 120_000;
const QR_WAIT_MS = 1500;

const CHOICES = [
  ['tailscale', 'From anywhere, for your tailnet alone. The best choice'],
  ['cloudflared', 'Public, with no account. A new address at each start'],
  ['ngrok', 'Public, with an ngrok account. The address stays'],
  ['mkcert', 'On this network. Each phone installs a root certificate'],
  ['cert --cert FILE --key FILE', 'With a certificate of your own'],
  ['url https://NAME', 'Behind a reverse proxy that you run'],
  ['off', 'No HTTPS address'],
];

const publicThrough = (company: string): string =>
  `This address is public. Anyone on the internet can open the pairing page; only paired devices get further.
${company} decrypts the traffic, so it can read your commands, code and device tokens. \`farhand expose off\` ends it.`;

const WHO_SEES: Partial<Record<Mode, string>> = {
  tailscale: 'Only devices on your tailnet can reach it. Its name appears in public certificate logs.',
  cloudflared: `${publicThrough('Cloudflare')}\nThe address changes whenever the tunnel restarts, and phones then pair again.`,
  ngrok: publicThrough('ngrok'),
  cert: 'On the phone, that name has to lead to this computer.',
  url: 'Whoever can reach your proxy can open the pairing page; only paired devices get further.',
};

const currentState = (): Promise<ExposeState> => callDaemon('GET', '/desk/expose');

function describe({ mode, url, problem }: ExposeState): string {
  if (mode === 'off') return 'Farhand has no HTTPS address.';
  if (!url) return problem ?? `${mode} is still connecting. Once it has, \`farhand pair\` shows its address.`;
  return [bold(`Farhand is at ${url} (${mode}).`), WHO_SEES[mode], problem].filter(Boolean).join('\n');
}

/** For `farhand start`: gives the HTTPS address a moment to get into the QR code, and says how it stands. */
export async function exposureNews(): Promise<string | undefined> {
  for (const end = performance.now() + QR_WAIT_MS; ; await delay(50)) {
    const state = await currentState();
    if (state.mode === 'off') return undefined;
    if (state.url || state.problem || performance.now() > end) return describe(state);
  }
}

function printRootSteps({ url, fingerprint }: NonNullable<ExposeState['root']>): void {
  console.log(`\n${bold('First, make the phone trust mkcert’s root certificate.')} Scan this, or open ${url}\n`);
  printQrCode(url);
  console.log(`
  iPhone   Open it in Safari. Install it under Settings > General > VPN & Device Management, then
           switch it on under General > About > Certificate Trust Settings.
  Android  Settings > Security > Encryption & credentials > Install a certificate > CA certificate.

The download is not encrypted, so check that the phone shows this SHA-256 fingerprint:
  ${fingerprint}
Whoever gets rootCA-key.pem from \`mkcert -CAROOT\` can pose as any site to that phone.
Farhand has changed no trust store. For this computer's browsers, run \`mkcert -install\`.

${bold('Then pair.')}`);
}

async function show(json?: boolean): Promise<void> {
  const running = await currentState().catch(unlessStopped);
  const { readConfig } = await import('../storage/config-file.ts');
  const state = running ?? {
    mode: readConfig(farhandPaths().config).expose.mode,
    problem: new FarhandError('not-running').message,
  };
  if (json) return printJson(state);
  const choices = CHOICES.map(([command, what = '']) => [`farhand expose ${command}`, what]);
  const waiting = running || state.mode === 'off' ? '' : `${state.mode} is chosen. `;
  console.log(`${waiting}${describe(state)}\n\n${table(choices, '  ')}`);
}

function wantedFrom(mode: Mode, url: string | undefined, { cert, key, name, check }: Options): Partial<Expose> {
  if ((url || !check) && mode !== 'url')
    throw new FarhandError('invalid', 'Only `farhand expose url` takes an address and --no-check.');
  if ((cert || key || name) && mode !== 'cert')
    throw new FarhandError('invalid', 'Only `farhand expose cert` takes --cert, --key and --name.');
  // The daemon has another working folder, and may have another environment.
  const caRoot = mode === 'mkcert' ? process.env.CAROOT : undefined;
  const [certFile, keyFile, root] = [cert, key, caRoot].map((path) => path && resolve(path));
  return { mode, url, check, name, certFile, keyFile, caRoot: root };
}

async function change(wanted: Partial<Expose>): Promise<ExposeState> {
  try {
    return await callDaemon('PUT', '/desk/expose', wanted, CHANGE_MS);
  } catch (error) {
    if (!(error instanceof FarhandError)) throw error;
    if (wanted.mode !== 'off' || error.code !== 'not-running')
      throw new FarhandError(error.code, `${error.message}\nNothing has changed.`);
    const { changeConfig } = await import('../storage/config-file.ts');
    await changeConfig(farhandPaths().config, { expose: undefined });
    return { mode: 'off' };
  }
}

export async function expose(mode: Mode | undefined, url: string | undefined, options: Options): Promise<void> {
  const wanted = wantedFrom(mode ?? 'off', url, options);
  if (!mode) return show(options.json);
  if (mode !== 'off' && !options.json) console.log(`Setting up ${mode}…`);
  const state = await change(wanted);
  if (options.json) return printJson(state);
  console.log(describe(state));
  if (!state.url) return;
  if (state.root) printRootSteps(state.root);
  console.log();
  await pair({ role: options.role });
  if (state.moveUrl) console.log(`A phone that is already paired without HTTPS can open ${state.moveUrl} instead.`);
}
