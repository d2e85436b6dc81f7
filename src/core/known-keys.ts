/** Below this it is a placeholder, such as "ollama", which is an everyday word too. */
const SHORTEST_KEY = 12;

/** Every provider key that this process has seen, since a removed one may still be in a transcript. */
const labels = new Map<string, string>();

export function knowKey(profile: string, key: string): void {
  if (key.length < SHORTEST_KEY) return;
  for (const form of [JSON.stringify(key).slice(1, -1), key]) labels.set(form, `[key of ${profile}]`);
}

/** A provider may quote a key in its refusal. Takes plain text or JSON, and says whose key stood there. */
export const withoutKeys = (text: string): string =>
  [...labels].reduce((rest, [key, label]) => rest.replaceAll(key, label), text);
