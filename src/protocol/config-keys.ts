/** Keys whose values are never listed, logged or sent to a phone. */
export const isSecretKey = (key: string): boolean => /(\.(token|key|secret|topic|\w+Key)|^webhook\.url)$/.test(key);

/** Keys that decide who can reach the daemon or how long their actions are on record, which only the desk may change. */
export const isDeskKey = (key: string): boolean =>
  /^(port|host|allowedHosts|controlOnLan|pushServices|expose|telegram|summaries(?!\.(enabled|over|model)$)|audit|link)\b/.test(
    key,
  );

/** The steps of a dotted key. A model's name may have dots of its own. */
export function keyPath(key: string): string[] {
  const price = key.match(/^(prices)\.(.+?)(?:\.(input|output|cacheRead|cacheWrite|cacheWriteLong))?$/);
  return price ? price.slice(1).filter(Boolean) : key.split('.');
}

export const HIDDEN = '(hidden)';

export const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A config, or the part of it under `key`, as dotted keys and their values. */
export function flatten(value: unknown, key = ''): [key: string, value: unknown][] {
  if (!isGroup(value)) return [[key, value]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(inner, key ? `${key}.${name}` : name));
}

/** The same, with every secret replaced, also a password inside an address. */
export function flattenHidingSecrets(value: unknown, key = ''): [key: string, value: unknown][] {
  return flatten(value, key).map(([name, inner]) => {
    if (typeof inner !== 'string' || !inner) return [name, inner];
    return [name, isSecretKey(name) ? HIDDEN : inner.replace(/(?<=:\/\/)[^/]*@/, `${HIDDEN}@`)];
  });
}
