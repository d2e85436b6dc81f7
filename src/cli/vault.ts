import { resolve } from 'node:path';
import { validate } from '../protocol/validate.ts';
import { type NoteList, VaultChange, type VaultStatus } from '../protocol/vault.ts';
import { visibleText } from '../protocol/visible-text.ts';
import { recordAtDesk } from '../storage/audit-file.ts';
import { changeConfig, readConfig } from '../storage/config-file.ts';
import { briefingReader } from '../storage/vault/memory.ts';
import { configChanges } from '../storage/vault/places.ts';
import { vaultStatus } from '../storage/vault/vault.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { printJson, table } from './output.ts';

const current = (): Promise<VaultStatus> => vaultStatus(readConfig(farhandPaths().config).vault, briefingReader());

export async function status({ json }: { json?: boolean }): Promise<void> {
  const now = await current();
  const { folder, memoryFolder, memory, reference, briefing, problem } = now;
  if (problem) process.exitCode = 1;
  if (json) return printJson(now);
  if (!folder) return console.log('No vault is connected. Run `farhand vault connect FOLDER`.');
  const counts = briefing ? `, ${briefing.given} given and ${briefing.leftOut} left out of the notes` : '';
  const off = (name: string): string => `off (\`farhand vault use ${name} on\`)`;
  const rows = [
    ['Vault', folder],
    ['Memory', memory ? `on${counts} in ${memoryFolder}/` : off('memory')],
    ['Reference', reference ? 'on' : off('reference')],
  ];
  console.log(table(problem ? [...rows, ['Problem', problem]] : rows));
}

async function configure(wanted: object): Promise<void> {
  const { config, audit } = farhandPaths();
  const change = validate(VaultChange, wanted, 'That setting');
  await changeConfig(config, await configChanges(readConfig(config).vault, change));
  await recordAtDesk(audit, 'vault.change', JSON.stringify(change));
  await callDaemon('POST', '/desk/reload').catch(unlessStopped);
  await status({});
}

export const connect = (folder: string, options: object): Promise<void> =>
  configure({ ...options, folder: folder.startsWith('~') ? folder : resolve(folder) });

export const disconnect = (): Promise<void> => configure({ folder: '' });

export const use = (name: string, state: string): Promise<void> => configure({ [name]: state === 'on' });

export async function preview(): Promise<void> {
  const { briefing, problem } = await current();
  if (problem) throw new Error(problem);
  console.log(visibleText(briefing?.text ?? 'Sessions are told nothing: both switches are off.'));
}

export async function search(words: string[], { json }: { json?: boolean }): Promise<void> {
  const query = new URLSearchParams({ q: words.join(' ') });
  const found = await callDaemon<NoteList>('GET', `/api/vault/notes?${query}`, undefined, 60_000);
  if (json) return printJson(found);
  for (const { path, excerpt } of found.notes) console.log(visibleText(`${path}: ${excerpt ?? ''}`));
  if (found.more) console.log(`And ${found.more} more.`);
  if (found.unreadable) console.error(`${found.unreadable} notes or folders could not be opened.`);
  if (!found.notes.length) console.log('No note has all of those words.');
}
