import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { scanForModels } from '../core/model-scan.ts';
import { Profiles } from '../core/profiles.ts';
import { providers } from '../network/providers/providers.ts';
import { FarhandError } from '../protocol/errors.ts';
import { factWords, OWN_LOGIN, PROVIDERS } from '../protocol/profile-words.ts';
import { BaseUrl, type Profile, ProfileDraft, ProfileName } from '../protocol/profiles.ts';
import { validate } from '../protocol/validate.ts';
import { recordAtDesk } from '../storage/audit-file.ts';
import { openSettings, readConfig } from '../storage/config-file.ts';
import { savedList } from '../storage/versioned-file.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { bold, dim, printJson, table } from './output.ts';

interface Output {
  json?: boolean;
}
type Given = Omit<Profile, 'baseUrl' | 'contextSize'> & { url?: string; contextSize?: string; keyStdin?: boolean };

function open(): Profiles {
  const { config, data } = farhandPaths();
  const profiles = new Profiles(openSettings(config), (name, item) => savedList(data, name, item));
  profiles.providers = async () => providers;
  return profiles;
}

async function changed(action: string, detail: string): Promise<void> {
  await recordAtDesk(farhandPaths().audit, action, detail);
  await callDaemon('POST', '/desk/reload').catch(unlessStopped);
}

const addressOf = (given: string): string =>
  Object.entries(PROVIDERS).find(([name]) => name === given.toLowerCase())?.[1] ?? given;

async function askHidden(question: string): Promise<string> {
  const silent = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: process.stdin, output: silent, terminal: true });
  lines.on('SIGINT', () => process.exit(130));
  process.stderr.write(question);
  const answer = await lines.question('');
  lines.close();
  process.stderr.write('\n');
  return answer;
}

export async function list({ json }: Output): Promise<void> {
  const { profiles, queue } = open().list();
  if (json) return printJson({ profiles, queue });
  const rows = profiles.map(({ name, baseUrl = '(no address)', model = '', hasKey, facts }) => [
    name,
    baseUrl,
    model,
    [hasKey ? 'has a key' : 'no key', ...factWords(facts)].join(', '),
  ]);
  console.log(table([[OWN_LOGIN, 'your Claude login'], ...rows]));
  console.log(
    dim(queue.length ? `\nFallback: ${queue.join(' → ')}` : '\nAdd one with `farhand profile add NAME --url URL`.'),
  );
}

export async function add(name: string, { url, contextSize, keyStdin, ...given }: Given): Promise<void> {
  validate(ProfileName, name, 'The name');
  const old = readConfig(farhandPaths().config).profiles[name];
  const address = url ?? old?.baseUrl ?? (Object.hasOwn(PROVIDERS, name) ? name : undefined);
  if (!address) throw new FarhandError('invalid', 'Give --url: an address, `anthropic` or `openrouter`.');
  const sized = contextSize && { contextSize: Number(contextSize) };
  const profile = validate(ProfileDraft, { ...old, ...given, ...sized, baseUrl: addressOf(address) }, 'The profile');
  const profiles = open();
  const keeps = profile.baseUrl === old?.baseUrl && profiles.connection(name).key;
  let key = keyStdin ? await text(process.stdin) : undefined;
  if (!keyStdin && process.stdin.isTTY)
    key = (await askHidden(`Key (hidden; Enter ${keeps ? 'keeps the stored one' : 'for none'}): `)) || undefined;
  await profiles.save(name, validate(ProfileDraft, { ...profile, key }, 'The profile'));
  await changed('profile.save', `${name} · ${profile.baseUrl}`);
  console.log(`Saved ${name}, ${profiles.connection(name).key ? 'with its' : 'with no'} key.`);
  console.log(`Try it with \`farhand profile test ${name}\`, and use it with \`farhand run --profile ${name}\`.`);
}

export async function remove(name: string): Promise<void> {
  await open().remove(name);
  await changed('profile.remove', name);
  console.log(`Removed ${name}.`);
}

export async function test(name: string, { json }: Output): Promise<void> {
  const result = await open().test(name);
  if (json) return printJson(result);
  console.log([`${name} answered in ${result.ms} ms`, ...factWords(result.facts)].join(', '));
  for (const warning of result.warnings) console.log(warning);
}

export async function fallback(names: string[], { clear }: { clear?: boolean }): Promise<void> {
  const profiles = open();
  if (names.length || clear) {
    await profiles.setQueue(names);
    await changed('fallback.change', names.join(', '));
  }
  console.log(profiles.list().queue.join(' → ') || 'The queue is empty, so no session switches by itself.');
}

export async function scan(where: string | undefined, { json }: Output): Promise<void> {
  const profiles = open();
  const config = readConfig(farhandPaths().config);
  const serverAt = (place: string): Parameters<typeof scanForModels>[2] =>
    Object.hasOwn(config.profiles, place)
      ? profiles.connection(place)
      : { baseUrl: validate(BaseUrl, addressOf(place), 'The address') };
  const { servers, ports } = await scanForModels(profiles, config.scanPorts, where ? serverAt(where) : undefined);
  if (json) return printJson({ servers, ports });
  if (!servers.length)
    return console.log(`No model server answers on ports ${ports.join(', ')}. Start one, or give its address.`);
  for (const { baseUrl, runner = 'Server', models } of servers) {
    const rows = models.map((model) => [model.id, factWords(model).join(', ')]);
    console.log(`${bold(runner)} at ${baseUrl}\n${table(rows, '  ') || '  It has no models yet.'}\n`);
  }
  console.log(dim('Use one with `farhand profile add NAME --url URL --model MODEL`.'));
}
