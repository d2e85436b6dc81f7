import type { Outcome } from '../protocol/requests.ts';
import { RECENT_OUTCOMES } from '../protocol/state.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { Devices, type SavedDevices } from './devices.ts';
import { maskSecrets } from './mask.ts';
import { Pairing } from './pairing.ts';
import type { Actor, AuditLog, Log, Saved, Settings } from './ports.ts';
import { Presence } from './presence.ts';
import { REMEMBERED_OUTCOMES, Requests } from './requests.ts';
import { Sessions } from './sessions.ts';
import { Store } from './store.ts';

export interface Surroundings {
  machine: string;
  settings: Settings;
  savedDevices: Saved<SavedDevices>;
  audit: AuditLog;
  log: Log;
}

export interface Core extends Pick<Surroundings, 'settings' | 'audit' | 'log'> {
  store: Store;
  presence: Presence;
  requests: Requests;
  sessions: Sessions;
  devices: Devices;
  pairing: Pairing;
  /** Puts something that a person did in the audit log. */
  record(by: Actor, action: string, about?: { sessionId?: string; detail?: string }): void;
}

function pastOutcomes(audit: AuditLog): Outcome[] {
  const outcomes: Outcome[] = [];
  let left = REMEMBERED_OUTCOMES / 4;
  for (const entry of audit.newestFirst()) {
    if (entry.type === 'decision') outcomes.push(entry);
    if (--left === 0) break;
  }
  return outcomes;
}

export function createCore({ machine, settings, savedDevices, audit, log }: Surroundings): Core {
  const past = pastOutcomes(audit);
  const outcomes = past.slice(0, RECENT_OUTCOMES);
  const store = new Store(
    { machine, requests: [], sessions: [], outcomes, devices: [], away: settings.current.away },
    log,
  );
  const presence = new Presence();
  const devices = new Devices(store, savedDevices);
  const requests = new Requests(store, settings, presence, past);

  store.subscribe((event) => {
    if (event.type === 'device.revoked' || event.type === 'device.changed') requests.reconsider();
    if (event.type === 'request.ended' && event.outcome.kind !== 'terminal') {
      audit.append({ ...event.outcome, type: 'decision' });
    }
  });
  settings.onChange(() => {
    const { away } = settings.current;
    if (away !== store.state.away) store.emit({ type: 'away.changed', away });
    requests.reconsider();
  });

  return {
    settings,
    audit,
    log,
    store,
    presence,
    requests,
    devices,
    sessions: new Sessions(store, settings),
    pairing: new Pairing(devices),
    record({ id, name }, action, { sessionId, detail } = {}) {
      const masked = detail && oneLine(maskSecrets(detail), 500);
      audit.append({ type: 'action', action, at: Date.now(), by: { id, name }, sessionId, detail: masked });
    },
  };
}
