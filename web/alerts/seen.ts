import { computed, signal } from '@preact/signals';
import type { Alert } from '../../src/protocol/alerts.ts';
import { state, thisDevice } from '../state/store.ts';

const seen = signal<string[]>(localStorage.alertsSeen?.split(' ') ?? []);

/** Alerts since this device was paired that it has not had in view. */
export const unseen = computed(() =>
  state.value.alerts.filter(({ id, at }) => at > (thisDevice.value?.pairedAt ?? Infinity) && !seen.value.includes(id)),
);

export const hasCard = ({ requestIds }: Alert): boolean =>
  state.value.requests.some(({ id }) => requestIds.includes(id));

export function markSeen(alerts: Alert[]): void {
  if (!alerts.length) return;
  const listed = state.peek().alerts.map(({ id }) => id);
  seen.value = [...seen.peek().filter((id) => listed.includes(id)), ...alerts.map(({ id }) => id)];
  localStorage.alertsSeen = seen.peek().join(' ');
}
