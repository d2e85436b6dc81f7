import type { Briefings } from '../../core/briefings.ts';
import type { Core } from '../../core/core.ts';
import type { Vault } from '../../core/vault.ts';
import type { VaultConfig, VaultStatus } from '../../protocol/vault.ts';
import { briefingReader } from './memory.ts';
import { createNote, digestOf, editNote, readNote, trashNote } from './notes.ts';
import { configChanges, locate, vaultRoot } from './places.ts';
import { searcher } from './search.ts';

export interface VaultPlaces {
  backups: string;
  searchScript: string;
}

export type OpenVault = Vault & { briefing: Briefings['source'] };

export async function vaultStatus(now: VaultConfig, compose: ReturnType<typeof briefingReader>): Promise<VaultStatus> {
  if (!now.folder) return now;
  try {
    const briefing = await compose(now);
    return { ...now, briefing: now.memory || now.reference ? briefing : undefined };
  } catch (error) {
    return { ...now, problem: (error as Error).message };
  }
}

export function openVault({ settings, warn }: Core, { backups, searchScript }: VaultPlaces): OpenVault {
  const config = (): VaultConfig => settings.current.vault;
  const root = (): Promise<string> => vaultRoot(config().folder);
  const compose = briefingReader();
  const search = searcher(searchScript);
  const status = (): Promise<VaultStatus> => vaultStatus(config(), compose);
  return {
    status,
    async briefing() {
      const { briefing, problem, memory, reference } = await status();
      warn('vault', problem && (memory || reference) ? 'Sessions get no notes. See Settings, Notes vault.' : undefined);
      return briefing && { text: briefing.text, digest: digestOf(briefing.text) };
    },
    configure: async (change) => settings.set(await configChanges(config(), change)),
    async list(query) {
      const top = await root();
      await vaultRoot(await locate(top, query.folder));
      return search(top, query);
    },
    read: async (path) => readNote(await root(), path),
    save: async (path, text, version) =>
      version ? editNote(await root(), path, { text, version }, backups) : createNote(await root(), path, text),
    trash: async (path) => trashNote(await root(), path),
  };
}
