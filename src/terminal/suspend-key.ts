/** Ctrl-Z: plain, in the kitty keyboard protocol, and under xterm's modifyOtherKeys. */
const SUSPEND = ['\x1a', '\x1b[122;5u', '\x1b[27;5;122~'];

/**
 * No shell stands behind a launched agent. One that suspends itself would wait for ever for an `fg`,
 * so this key must not reach it.
 */
export function withoutSuspend(keys: string | Buffer): Buffer {
  const bytes = Buffer.from(keys).toString('latin1');
  return Buffer.from(
    SUSPEND.reduce((rest, key) => rest.replaceAll(key, ''), bytes),
    'latin1',
  );
}
