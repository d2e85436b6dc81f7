import { signal } from '@preact/signals';
import type { ClientMessage } from '../../src/protocol/client-messages.ts';
import { CLOSE, HEARTBEAT_MS, type ServerMessage } from '../../src/protocol/live.ts';
import { now } from '../state/clock.ts';
import { applyEvent, applySnapshot, daemon, forget } from '../state/store.ts';
import { api } from './api.ts';
import { LastingSocket } from './lasting-socket.ts';

const TICK_MS = 400;
/** A pause in the timers this long means that the device slept. */
const GAP_MS = 2500;

/** When the view was last known to be current, by the daemon's clock; undefined while it is. */
export const staleSince = signal<number>();

const onScreen = new Set<string>();
let heardAt = 0;

const socket = new LastingSocket<ServerMessage>('live', {
  onMessage: receive,
  onLost(failures: number): void {
    staleSince.value ??= heardAt;
    // A refused upgrade looks like an outage; only HTTP tells that this device was revoked meanwhile.
    if (failures % 4 === 0) api('GET', 'snapshot').then(() => daemon.value || socket.close());
  },
  onClose({ code }: CloseEvent): boolean {
    if (code === CLOSE.refresh) connect();
    // A device that has just paired again loses its old socket, yet holds a good cookie.
    if (code === CLOSE.revoked) api('GET', 'snapshot').then(({ ok }) => (ok ? connect() : forget()));
    return code === CLOSE.refresh || code === CLOSE.revoked;
  },
});

function sendPresence(): void {
  const visible = !document.hidden;
  const message: ClientMessage = { type: 'presence', visible, requests: visible ? [...onScreen] : [] };
  socket.send(message);
}

function heartbeat(): void {
  if (document.hidden) return;
  sendPresence();
  socket.expectAnswer();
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
    sendPresence();
  } else if (message.type !== 'pong') applyEvent(message);
  heardAt = now.value;
  if (message.type === 'snapshot' || message.type === 'pong') socket.answered({ inMs: HEARTBEAT_MS, step: heartbeat });
}

export function connect(): void {
  heardAt ||= now.value;
  if (daemon.value) socket.open();
  else socket.close();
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
