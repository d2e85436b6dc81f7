import { computed, effect, signal } from '@preact/signals';
import { staleSince } from '../connection/live.ts';
import { daemon, state, waiting } from '../state/store.ts';
import { chime, unlockSound } from './chime.ts';
import { hasCard, markSeen, unseen } from './seen.ts';

const visible = signal(!document.hidden);
const me = computed(() => daemon.value?.me.id);
const alerts = computed(() => state.value.alerts);

/** Chimes for an alert or its reminder that comes as an event. What a snapshot brings is old news. */
function chimeForNews(): void {
  let known: string[] | undefined;
  effect(() => {
    const loud = alerts.value.filter(({ quiet, resolved }) => !quiet && !resolved);
    const keys = loud.map(({ id, reminded }) => `${id} ${reminded}`);
    const snapshot = daemon.peek();
    // A snapshot sets the state first and `daemon` right after, which is how it is told from an event.
    if (keys.some((key) => known?.includes(key) === false)) queueMicrotask(() => daemon.peek() === snapshot && chime());
    known = keys;
  });
}

/** Closes the notifications whose alerts have ended, which on iOS nothing else can. */
async function closeEnded(ended: string[]): Promise<void> {
  const registration = await navigator.serviceWorker?.getRegistration();
  for (const shown of (await registration?.getNotifications?.()) ?? []) if (ended.includes(shown.tag)) shown.close();
}

/** All that an open page does about alerts: badge, chime, what counts as seen, and its push subscription. */
export function attend(): void {
  document.addEventListener('visibilitychange', () => {
    visible.value = !document.hidden;
  });
  addEventListener('click', unlockSound, true);
  navigator.serviceWorker?.addEventListener('message', ({ data }) => {
    if (data.open) location.hash = data.open.slice(1);
  });
  navigator.serviceWorker?.startMessages();
  chimeForNews();
  effect(() => void navigator.setAppBadge?.(waiting.value).catch(() => {}));
  effect(() => void (me.value && localStorage.push && import('./push.ts').then(({ syncPush }) => syncPush())));
  effect(() => {
    if (!visible.value || staleSince.value) return;
    markSeen(unseen.value.filter((alert) => hasCard(alert) || alert.at > (daemon.value?.now ?? Infinity)));
  });
  effect(() => {
    if (visible.value) closeEnded(alerts.value.filter(({ resolved }) => resolved).map(({ id }) => id));
  });
}
