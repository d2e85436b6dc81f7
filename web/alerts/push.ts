import { signal } from '@preact/signals';
import type { PushStatus } from '../../src/protocol/push.ts';
import { api } from '../connection/api.ts';

/** Whether the daemon pushes to this device; undefined until it has said. */
export const pushOn = signal<boolean>();
let publicKey: string | undefined;

/** Why this browser cannot take pushes, and what to do about it. */
export function pushObstacle(): string | undefined {
  if (!isSecureContext)
    return 'Browsers allow push only over HTTPS, and this page is plain HTTP. Run `farhand expose` on your computer and pair at the new address, or use ntfy or Bark, which work as it is.';
  if ('standalone' in navigator && !('PushManager' in globalThis))
    return 'On iPhone and iPad, push needs iOS 16.4 or later and the app on your Home Screen. Tap Share, then Add to Home Screen, and open it from there.';
  if (!('PushManager' in globalThis)) return 'This browser has no push. Use ntfy or Bark instead.';
  if (Notification.permission === 'denied')
    return 'Notifications are blocked for Farhand. Allow them in the browser’s or the device’s settings, then reload.';
}

const manager = async (): Promise<PushManager> => (await navigator.serviceWorker.ready).pushManager;

/** Resolves with what went wrong, if anything. */
async function subscribe(afresh: boolean): Promise<string | undefined> {
  try {
    const pushes = await manager();
    if (afresh) await (await pushes.getSubscription())?.unsubscribe();
    const subscription = await pushes.subscribe({ userVisibleOnly: true, applicationServerKey: publicKey });
    // Other systems cut a notification's text short, and nobody should allow what they have not read.
    const buttons = /Android/.test(navigator.userAgent);
    const reply = await api('PUT', 'push', { ...subscription.toJSON(), origin: location.origin, buttons });
    if (!reply.ok) return reply.message;
    localStorage.push = pushOn.value = true;
  } catch (error) {
    return `The browser could not subscribe: ${(error as Error).message}`;
  }
}

/** Browsers replace and drop subscriptions without telling anyone, so every launch compares notes. */
export async function syncPush(): Promise<void> {
  const reply = await api<PushStatus>('GET', 'push');
  if (!reply.ok) return;
  const { subscribed } = reply.body;
  publicKey = reply.body.publicKey;
  const wanted = localStorage.push && !pushObstacle() && Notification.permission === 'granted';
  pushOn.value = Boolean(wanted && subscribed);
  // One that the daemon has dropped is dead, whatever the browser believes.
  if (wanted) await subscribe(!subscribed);
}

/** Call it straight from a tap: iOS asks for permission at no other time. */
export async function turnPushOn(): Promise<string | undefined> {
  if ((await Notification.requestPermission()) !== 'granted') return 'Notifications were not allowed.';
  if (!publicKey) await syncPush();
  return publicKey ? subscribe(true) : 'Can’t reach your computer. Check the connection and try again.';
}

export async function turnPushOff(): Promise<string | undefined> {
  const reply = await api('DELETE', 'push');
  if (!reply.ok) return reply.message;
  localStorage.removeItem('push');
  pushOn.value = false;
  await (await (await manager()).getSubscription())?.unsubscribe();
}
