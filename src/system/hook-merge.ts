import { isDeepStrictEqual } from 'node:util';
import type { JSONPath } from 'jsonc-parser';
import { isObject, type JsonObject } from './guest-file.ts';
import { cutJson, editJson, jsonSource, replaceJsonSource } from './json-edit.ts';

/** One entry under hooks > event > [{ matcher, hooks: [hook] }]. */
export interface GuestHook {
  event: string;
  matcher?: string;
  hook: JsonObject;
}

interface Installed {
  event: string;
  matcher: unknown;
  hook: JsonObject;
  group: number;
  index: number;
  /** Whether its group holds nothing else. */
  alone: boolean;
}

/** The shell command that sources `script` with `words`, and does nothing once the script is gone. */
export function hookCommand(script: string, words: string[], platform: string = process.platform): string {
  const path = platform === 'win32' ? script.replaceAll('\\', '/') : script;
  // Agents rewrite a command in which they see ${NAME} or a word that ends in .sh, quoted or not; '' hides both.
  const quoted = path.replaceAll("'", "'\\''").replace(/\$|\.sh(?=[\s"])/g, "$&''");
  return `f='${quoted}'; [ ! -f "$f" ] || { set -- ${words.join(' ')}; . "$f"; } # farhand`;
}

/** The same for an agent that runs hooks in the user's own shell, which may be fish or tcsh. */
export const anyShellHookCommand = (script: string, words: string[]): string =>
  `exec /bin/sh -c 'test -f "$0" || exit 0; . "$0"' '${script.replaceAll("'", "'\\''")}' ${words.join(' ')} # farhand`;

const isOwn = (hook: unknown): hook is JsonObject =>
  isObject(hook) && typeof hook.command === 'string' && /^(f=|exec ).* # farhand$/s.test(hook.command);
const items = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** Farhand's entries in a settings object, in the file's order. */
export function ownHooks(settings: JsonObject): Installed[] {
  return Object.entries(isObject(settings.hooks) ? settings.hooks : {}).flatMap(([event, groups]) =>
    items(groups).flatMap((entry, group) => {
      if (!isObject(entry)) return [];
      const hooks = items(entry.hooks);
      const shared = { event, group, matcher: entry.matcher, alone: hooks.length === 1 };
      return hooks.flatMap((hook, index) => (isOwn(hook) ? [{ ...shared, hook, index }] : []));
    }),
  );
}

export const isSameHook = (found: Installed, wanted: GuestHook): boolean =>
  found.event === wanted.event && found.matcher === wanted.matcher && isDeepStrictEqual(found.hook, wanted.hook);

const isEmpty = (source: string | undefined): source is string => /^[[{]\s*[\]}]$/.test(source ?? '');

/** Removes an entry, and each container that this empties, unless `original` had it empty too. */
function remove(text: string, { event, group, index }: Installed, original: string): string {
  const list = ['hooks', event, group, 'hooks'];
  const rest = cutJson(text, [...list, index]);
  if (!isEmpty(jsonSource(rest, list))) return rest;
  const prune = (before: string, path: JSONPath): string => {
    const after = cutJson(before, path);
    const parent = path.slice(0, -1);
    if (!isEmpty(jsonSource(after, parent))) return after;
    const was = jsonSource(original, parent);
    if (isEmpty(was)) return replaceJsonSource(after, parent, was);
    return parent.length > 0 ? prune(after, parent) : after;
  };
  return prune(rest, ['hooks', event, group]);
}

/**
 * Makes `wanted` the only Farhand entries in the JSON `text`, reusing the places of those it has.
 * `original` is the JSON from before the first of them went in.
 */
export function mergeHooks(text: string, wanted: GuestHook[], original: string): string {
  const spare = new Set(ownHooks(JSON.parse(text)));
  const claim = (fits: (found: Installed) => boolean): Installed | undefined => {
    const found = [...spare].find(fits);
    if (found) spare.delete(found);
    return found;
  };
  let merged = text;
  for (const { event, matcher, hook } of wanted.filter((one) => !claim((found) => isSameHook(found, one)))) {
    // A group's matcher is not Farhand's to change once the user has a hook in it.
    const place = claim((found) => found.event === event && (found.alone || found.matcher === matcher));
    if (place) {
      merged = editJson(merged, { path: ['hooks', event, place.group, 'hooks', place.index], value: hook });
      merged = editJson(merged, { path: ['hooks', event, place.group, 'matcher'], value: matcher });
    } else {
      merged = editJson(merged, { path: ['hooks', event, -1], value: { matcher, hooks: [hook] } });
    }
  }
  // Last first, so that the positions of the others hold.
  return [...spare].reduceRight((rest, found) => remove(rest, found, original), merged);
}
