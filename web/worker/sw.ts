import { handleNotifications } from './notifications.ts';
import offlinePage from './offline.html?raw';

declare const self: ServiceWorkerGlobalScope;

const PATIENCE_MS = 8000;
/** What a tunnel answers when the daemon behind it is down. */
const GATEWAY_ERRORS = [502, 503, 504, 530];

function offline(): Response {
  return new Response(offlinePage, {
    status: 503,
    headers: {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy':
        "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; connect-src 'self'",
    },
  });
}

async function fromDaemon(event: FetchEvent): Promise<Response> {
  const response: Response = (await event.preloadResponse) ?? (await fetch(event.request));
  return GATEWAY_ERRORS.includes(response.status) ? offline() : response;
}

handleNotifications();
self.addEventListener('install', () => self.skipWaiting());
self.addEventListener('activate', (event) => {
  event.waitUntil(Promise.all([self.registration.navigationPreload?.enable(), self.clients.claim()]));
});

// A page holds a snapshot, so it is never cached: it comes from the daemon, or the offline page says why not.
self.addEventListener('fetch', (event) => {
  if (event.request.mode !== 'navigate') return;
  const tooSlow = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS)).then(offline);
  event.respondWith(Promise.race([fromDaemon(event).catch(offline), tooSlow]));
});
