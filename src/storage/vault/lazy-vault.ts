import type { Core } from '../../core/core.ts';
import type { Vault } from '../../core/vault.ts';
import type { OpenVault, VaultPlaces } from './vault.ts';

/** Loads the vault's code when it is first needed, and has the briefing hooks run only while a switch is on. */
export function lazyVault(core: Core, places: VaultPlaces, setHooks: (on: boolean) => void): () => Promise<Vault> {
  let vault: Promise<OpenVault> | undefined;
  const load = (): Promise<OpenVault> => {
    vault ??= import('./vault.ts').then(({ openVault }) => openVault(core, places));
    return vault;
  };
  core.briefings.source = async () => (await load()).briefing();
  function follow(): void {
    const { folder, memory, reference } = core.settings.current.vault;
    const on = Boolean(folder) && (memory || reference);
    setHooks(on);
    // Reading the notes now spares the first prompt the wait.
    if (on || vault) setTimeout(core.briefings.source, 50);
  }
  follow();
  core.settings.onChange(follow);
  return load;
}
