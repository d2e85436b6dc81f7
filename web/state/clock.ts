import { signal } from '@preact/signals';

let offset = 0;

/** The daemon's time, to the second, so that a phone with a wrong clock still shows true ages. */
export const now = signal(Date.now());

function tick(): void {
  now.value = Date.now() + offset;
}

export function setClock(daemonNow: number): void {
  offset = daemonNow - Date.now();
  tick();
}

setInterval(tick, 1000);
