import { maskSecrets } from '../core/mask.ts';
import type { Log } from '../core/ports.ts';
import { FarhandError } from '../protocol/errors.ts';
import { appendLog } from '../system/log-file.ts';

const SHORTEST_SECRET = 6;

function describe(cause: unknown): string {
  if (!(cause instanceof Error)) return String(cause);
  return cause instanceof FarhandError ? cause.message : String(cause.stack);
}

/** The daemon's log. Besides whatever looks like a secret, it masks the very values that it is told of. */
export function openLog(path: string): Log {
  const secrets = new Set<string>();
  const mask = (text: string): string =>
    maskSecrets([...secrets].reduce((rest, secret) => rest.replaceAll(secret, '•••'), text));
  return {
    mask,
    conceal: (secret) => void (secret.length >= SHORTEST_SECRET && secrets.add(secret)),
    info: (message) => appendLog(path, 'info', mask(message)),
    error: (message, cause) => appendLog(path, 'error', mask(cause ? `${message}: ${describe(cause)}` : message)),
  };
}
