import { computed, signal } from '@preact/signals';
import type { Snapshot } from '../../src/protocol/live.ts';
import { covers, type Role } from '../../src/protocol/roles.ts';
import { type Event, reduce, type State } from '../../src/protocol/state.ts';
import { setClock } from './clock.ts';

/** What the daemon said about itself and this device; undefined while unpaired. */
export const daemon = signal<Omit<Snapshot, 'state'>>();

const EMPTY: State = {
  machine: '',
  requests: [],
  sessions: [],
  outcomes: [],
  devices: [],
  away: false,
  alerts: [],
  warnings: [],
  messages: [],
};
export const state = signal(EMPTY);

export const thisDevice = computed(() => state.value.devices.find(({ id }) => id === daemon.value?.me.id));

export function may(role: Role): boolean {
  return covers(daemon.value?.me.role ?? 'watch', role);
}

export function applySnapshot({ state: fresh, ...rest }: Snapshot): void {
  setClock(rest.now);
  state.value = fresh;
  daemon.value = rest;
}

export function applyEvent(event: Event): void {
  // A newer daemon may send events that this page's reducer does not know.
  state.value = reduce(state.value, event) ?? state.value;
}

export function forget(): void {
  daemon.value = undefined;
  state.value = EMPTY;
}
