import { signal } from '@preact/signals';
import type { Snapshot } from '../../src/protocol/live.ts';
import { applySnapshot, daemon, thisDevice } from '../state/store.ts';
import { api } from './api.ts';
import { connect } from './live.ts';

export const pairing = signal<{ busy?: boolean; typed?: boolean; problem?: string }>({});

export function suggestedName(): string {
  const agent = navigator.userAgent;
  const system = /iPhone|iPad|Android|Windows|CrOS|Mac|Linux(?!.*Android)/.exec(agent)?.[0] ?? 'Browser';
  const names: Record<string, string> = {
    Android: agent.includes('Mobile') ? 'Android phone' : 'Android tablet',
    Mac: navigator.maxTouchPoints > 1 ? 'iPad' : 'Mac',
    CrOS: 'Chromebook',
    Windows: 'Windows PC',
    Linux: 'Linux PC',
  };
  return thisDevice.value?.name ?? names[system] ?? system;
}

async function redeem(code: string, name: string): Promise<string | undefined> {
  const paired = await api('POST', 'pair', { code, name });
  if (!paired.ok) return paired.message;
  const reply = await api<Snapshot>('GET', 'snapshot');
  if (!reply.ok) {
    return reply.status === 401
      ? 'This browser refused the cookie. Allow cookies for this site and pair again.'
      : reply.message;
  }
  applySnapshot(reply.body);
  connect();
}

export async function pair(code: string, name: string, typed = true): Promise<boolean> {
  pairing.value = { busy: true, typed };
  const problem = await redeem(code, name);
  pairing.value = { problem };
  return !problem;
}

/** Takes a code out of the address. One that fails is harmless on a device that is already paired. */
export async function pairFromAddress(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('pair');
  if (!code) return;
  history.replaceState(null, '', '/');
  // iOS replays the install address at every launch, which must not use up the allowance of wrong codes.
  if (daemon.value && localStorage.spentCode === code) return;
  const paired = await pair(code, suggestedName(), false);
  if (!daemon.value) return;
  pairing.value = {};
  if (paired || matchMedia('(display-mode: standalone)').matches) localStorage.spentCode = code;
}
