import WebSocket from 'ws';
import { reduce } from '../../src/protocol/state.ts';
import { later } from '../support/clean-up.js';
import { until } from '../support/until.js';

export const PATIENCE_MS = 60_000;

/** A phone that keeps its state with the app's reducer, and comes back whenever its socket is lost. */
export async function restlessPhone(box, name) {
  const device = await box.pair('approve', name);
  let socket;
  let away = false;
  const phone = {
    ...device,
    state: undefined,
    drop: () => socket.terminate(),
    cardFor: (command) => phone.state?.requests.find(({ summary }) => summary === command),
    /** Repeats a tap until the daemon has replied to it. */
    tap: (card, decision) => until(() => device.decide(card, decision).catch(() => {}), 'a reply', PATIENCE_MS),
  };
  function connect() {
    if (away) return;
    socket = new WebSocket(`ws://127.0.0.1:${box.port}/api/live`, { headers: device.headers });
    socket.on('error', () => {}).on('close', () => setTimeout(connect, 100));
    socket.on('message', (data) => {
      const message = JSON.parse(data);
      phone.state = message.type === 'snapshot' ? message.state : reduce(phone.state, message);
    });
  }
  connect();
  later(() => {
    away = true;
    phone.drop();
  });
  return phone;
}
