import type { ErrorBody } from '../../src/protocol/errors.ts';
import type { PushMessage } from '../../src/protocol/push.ts';

declare const self: ServiceWorkerGlobalScope;

/** What Android adds to the standard options. */
type Options = NotificationOptions & { renotify?: boolean; actions?: { action: string; title: string }[] };

const ICON = '/icons/icon-192.png';
const BUTTONS = [
  { action: 'allow', title: 'Allow' },
  { action: 'deny', title: 'Deny' },
];
const ANSWER_MS = 10_000;

const windows = (): Promise<readonly WindowClient[]> => self.clients.matchAll({ type: 'window' });

/** Every push shows something, or the browser would take the subscription away. */
async function show({ notification, app_badge, answerable }: PushMessage): Promise<void> {
  const { title, body, navigate, tag, silent } = notification;
  // iOS stacks notifications that share a tag.
  for (const old of await self.registration.getNotifications({ tag })) old.close();
  self.navigator.setAppBadge?.(app_badge).catch(() => {});
  // The one exception: an ending, which iOS is never sent, needs no notification while the app is in view.
  if (silent && (await windows()).some(({ visibilityState }) => visibilityState === 'visible')) return;
  const actions = answerable ? BUTTONS : [];
  const options: Options = {
    body,
    tag,
    silent,
    renotify: !silent,
    icon: ICON,
    actions,
    data: { navigate, answerable },
  };
  await self.registration.showNotification(title, options);
}

async function openApp(address: string): Promise<void> {
  const url = `/${new URL(address).hash}`;
  const [client] = await windows();
  if (!client) return void (await self.clients.openWindow(url));
  // The page changes its own route, which keeps its drafts and its connection.
  client.postMessage({ open: url });
  await client.focus();
}

/** Answers with this device's own cookie, so the daemon checks its role and the push holds no credential. */
async function answer({ title, tag, data }: Notification, action: string): Promise<void> {
  const problem = await fetch(`/api/requests/${encodeURIComponent(data.answerable)}/decision`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ action }),
    signal: AbortSignal.timeout(ANSWER_MS),
  })
    .then(async (response) => (response.ok ? undefined : ((await response.json()) as ErrorBody).error.message))
    .catch(() => 'Your computer did not confirm that answer. Tap to open Farhand.');
  if (problem) await self.registration.showNotification(title, { body: problem, tag, icon: ICON, data });
}

export function handleNotifications(): void {
  self.addEventListener('push', (event) => event.waitUntil(show(event.data?.json())));
  self.addEventListener('notificationclick', (event) => {
    const { notification, action } = event;
    notification.close();
    event.waitUntil(action ? answer(notification, action) : openApp(notification.data.navigate));
  });
}
