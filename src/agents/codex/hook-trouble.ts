import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import { readIfThere } from '../../system/files.ts';
import { readGuestJson } from '../../system/guest-file.ts';
import { isSameHook, ownHooks } from '../../system/hook-merge.ts';
import type { Paths } from '../../system/paths.ts';
import { followLinks } from '../disk.ts';
import type { Trouble } from '../hook-watch.ts';
import { codexHome, hookFile, wantedHooks } from './install.ts';

const State = z.object({ trusted_hash: z.string().optional(), enabled: z.boolean().optional() });
const Config = z.object({
  features: z.object({ hooks: z.boolean().optional() }).optional(),
  hooks: z.object({ state: z.record(z.string(), State).optional() }).optional(),
});
const HASHED = ['async', 'command', 'event_name', 'hooks', 'matcher', 'statusMessage', 'timeout', 'type'];

export const configFile = (): string => join(codexHome(), 'config.toml');

/** Codex hashes an entry as JSON with sorted keys, and files the hash under the entry's place. */
function stateOf(config: z.infer<typeof Config>, found: ReturnType<typeof ownHooks>[number]): 'on' | 'off' | 'new' {
  const { event, matcher, hook, group, index } = found;
  const name = event.replace(/\B[A-Z]/g, '_$&').toLowerCase();
  const entry = JSON.stringify({ event_name: name, matcher, hooks: [{ async: false, ...hook }] }, HASHED);
  const hash = `sha256:${createHash('sha256').update(entry).digest('hex')}`;
  const state = [codexHome(), followLinks(codexHome())]
    .map((home) => config.hooks?.state?.[`${join(home, 'hooks.json')}:${name}:${group}:${index}`])
    .find((one) => one?.trusted_hash === hash);
  return !state ? 'new' : state.enabled === false ? 'off' : 'on';
}

/** Why Codex would not run Farhand's hooks. Its config is only ever read: trust is the user's to give. */
export function hookTrouble(paths: Paths): Trouble | undefined {
  const { settings } = hookFile(paths);
  let file = settings;
  try {
    const found = ownHooks(readGuestJson(settings));
    if (!wantedHooks(paths).every((hook) => found.some((one) => isSameHook(one, hook)))) {
      const text = `Farhand’s hooks are missing or out of date in ${settings}.`;
      return { text, fix: 'Run `farhand start` on your computer to put them there.' };
    }
    file = configFile();
    const config = Config.parse(parse(new TextDecoder().decode(readIfThere(file))));
    if (config.features?.hooks === false)
      return { text: `Hooks are disabled in ${file}.`, fix: 'Run `codex features enable hooks`.' };
    const states = found.map((one) => stateOf(config, one));
    if (states.includes('new')) {
      const fix = 'Start `codex`, and trust them where it says “Hooks need review”, or later under /hooks.';
      return { text: 'Codex runs Farhand’s hooks only once you have trusted them.', fix };
    }
    if (states.includes('off'))
      return { text: 'Some of Farhand’s hooks are switched off in Codex.', fix: 'Switch them on under /hooks.' };
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    return { text: cause?.includes(file) ? cause : `${file} cannot be read: ${cause}`, fix: 'Mend that file.' };
  }
}
