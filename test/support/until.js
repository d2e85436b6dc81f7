import { setTimeout as delay } from 'node:timers/promises';

/** Waits for `check` to return something truthy, and returns it. `what` may be a function, for a late description. */
export async function until(check, what = check.toString(), ms = 20_000) {
  for (const end = performance.now() + ms; performance.now() < end; await delay(10)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`Timed out waiting for ${typeof what === 'function' ? what() : what}`);
}
