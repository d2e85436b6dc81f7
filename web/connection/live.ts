import { signal } from '@preact/signals';
import type { ClientMessage } from '../../src/protocol/client-messages.ts';
import { CLOSE, HEARTBEAT_MS, type ServerMessage } from '../../src/protocol/live.ts';
import { now } from '../state/clock.ts';
import { applyEvent, applySnapshot, daemon, forget } from '../state/store.ts';
import { api } from './api.ts';

const ANSWER_MS = 4000;
const TICK_MS = 400;
/** A pause in the timers this long means that the device slept. */
const GAP_MS = 2500;

/** When the view was last known to be current, by the daemon's clock; undefined while it is. */
export const staleSince = signal<number>();

const onScreen = new Set<string>();
let socket: WebSocket | undefined;
let failures = 0;
let heardAt = 0;
/** The one thing being waited for: a snapshot, a pong, the next heartbeat or the next attempt. */
let timer: number | undefined;

function after(delay: number, action: () => void): void {
  clearTimeout(timer);
  timer = setTimeout(action, delay);
}

function drop(): void {
  clearTimeout(timer);
  if (!socket) return;
  socket.onclose = socket.onmessage = null;
  socket.close();
  socket = undefined;
}

function sendPresence(): void {
  if (socket?.readyState !== WebSocket.OPEN) return;
  const visible = !document.hidden;
  const message: ClientMessage = { type: 'presence', visible, requests: visible ? [...onScreen] : [] };
  socket.send(JSON.stringify(message));
}

function heartbeat(): void {
  if (document.hidden) return;
  sendPresence();
  after(ANSWER_MS, lost);
}

function lost(): void {
  drop();
  staleSince.value ??= heardAt;
  // A refused upgrade looks like an outage; only HTTP tells that this device was revoked meanwhile.
  if (failures % 4 === 0) api('GET', 'snapshot');
  if (!document.hidden) after(Math.min(150 * 2 ** failures, 2000), connect);
  failures++;
}

function receive(message: ServerMessage): void {
  if (message.type === 'snapshot') {
    const known = daemon.value;
    if (known && (known.build !== message.build || known.protocol !== message.protocol)) {
      location.reload();
      return;
    }
    applySnapshot(message);
    staleSince.value = undefined;
    failures = 0;
    sendPresence();
  } else if (message.type !== 'pong') applyEvent(message);
  heardAt = now.value;
  if (message.type === 'snapshot' || message.type === 'pong') after(HEARTBEAT_MS, heartbeat);
}

/** Opens a fresh socket, whatever the old one claims to be. */
export function connect(): void {
  drop();
  if (!daemon.value) return;
  heardAt ||= now.value;
  socket = new WebSocket(`${location.origin.replace('http', 'ws')}/api/live`);
  socket.onmessage = ({ data }): void => receive(JSON.parse(data));
  socket.onclose = ({ code }): void => {
    if (code === CLOSE.refresh) connect();
    else if (code !== CLOSE.revoked) lost();
    // A device that has just paired again loses its old socket, yet holds a good cookie.
    else api('GET', 'snapshot').then(({ ok }) => (ok ? connect() : forget()));
  };
  after(ANSWER_MS, lost);
}

/** The daemon holds a request longer while its card is being looked at. */
export function setOnScreen(id: string, shown: boolean): void {
  if (shown === onScreen.has(id)) return;
  if (shown) onScreen.add(id);
  else onScreen.delete(id);
  sendPresence();
}

/** A sleeping phone loses its socket without any event, so every sign of waking opens a new one. */
export function stayConnected(): void {
  let tickedAt = Date.now();
  const wake = (): void => {
    tickedAt = Date.now();
    if (document.hidden) return;
    staleSince.value ??= heardAt;
    failures = 0;
    connect();
  };
  document.addEventListener('visibilitychange', () => (document.hidden ? sendPresence() : wake()));
  addEventListener('pageshow', (event) => event.persisted && wake());
  addEventListener('online', wake);
  // A daemon on this very device stays in reach without a network, so this checks rather than assumes.
  addEventListener('offline', wake);
  setInterval(() => {
    if (Date.now() - tickedAt > GAP_MS) wake();
    tickedAt = Date.now();
  }, TICK_MS);
  connect();
}
