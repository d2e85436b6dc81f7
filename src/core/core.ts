import { Alert } from '../protocol/alerts.ts';
import { flatten, isSecretKey } from '../protocol/config-keys.ts';
import type { Standing } from '../protocol/link.ts';
import { ownerOf } from '../protocol/machines.ts';
import type { Outcome } from '../protocol/requests.ts';
import { RECENT_OUTCOMES } from '../protocol/state.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { Alerts } from './alerts.ts';
import { Briefings } from './briefings.ts';
import { Devices, SavedDevice } from './devices.ts';
import { Helms } from './helms.ts';
import { Machines } from './machines.ts';
import { maskSecrets } from './mask.ts';
import { Messages } from './messages.ts';
import { Outbox } from './outbox.ts';
import { Pairing } from './pairing.ts';
import type { Actor, AuditLog, Log, SavedList, Settings } from './ports.ts';
import { Presence } from './presence.ts';
import { Profiles } from './profiles.ts';
import { REMEMBERED_OUTCOMES, Requests } from './requests.ts';
import { Sessions } from './sessions.ts';
import { Store } from './store.ts';
import { WorkBoard } from './work.ts';

export interface Surroundings {
  machine: string;
  settings: Settings;
  savedList: SavedList;
  audit: AuditLog;
  log: Log;
}

export interface Core extends Pick<Surroundings, 'settings' | 'savedList' | 'audit' | 'log'> {
  store: Store;
  presence: Presence;
  requests: Requests;
  sessions: Sessions;
  devices: Devices;
  pairing: Pairing;
  machines: Machines;
  work: WorkBoard;
  messages: Messages;
  helms: Helms;
  briefings: Briefings;
  profiles: Profiles;
  outbox: Outbox;
  alerts: Alerts;
  /** Takes what this machine’s hub says. Requests that are held already go by it only after `graceMs`. */
  followHub(standing: Standing, graceMs?: number): void;
  /** Shows a warning on every phone, or with no text takes it down. */
  warn(id: string, text: string | undefined): void;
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

export function createCore({ machine, settings, savedList, audit, log }: Surroundings): Core {
  const past = pastOutcomes(audit);
  const outcomes = past.slice(0, RECENT_OUTCOMES);
  const store = new Store(
    {
      machine,
      requests: [],
      sessions: [],
      outcomes,
      devices: [],
      alerts: [],
      warnings: [],
      messages: [],
      machines: [],
      away: settings.current.away,
    },
    log,
  );
  const presence = new Presence();
  const devices = new Devices(store, savedList('devices', SavedDevice));
  const requests = new Requests(store, settings, presence, past);
  const sessions = new Sessions(store, settings, savedList);
  const outbox = new Outbox(log);
  const alerts = new Alerts(store, settings, presence, outbox, savedList('alerts', Alert));
  const profiles = new Profiles(settings, savedList);
  const concealSecrets = (): void => {
    for (const { key } of profiles.keys()) log.conceal(key);
    for (const [key, value] of flatten(settings.current)) if (isSecretKey(key)) log.conceal(String(value));
  };
  concealSecrets();

  store.subscribe((event) => {
    if (event.type === 'device.revoked' || event.type === 'device.changed') requests.reconsider();
    if (event.type === 'request.ended' && event.outcome.kind !== 'terminal' && !ownerOf(event.outcome.requestId)) {
      audit.append({ ...event.outcome, type: 'decision' });
    }
  });
  const applyPolicy = (): void => {
    const away = settings.current.away || presence.hub.away;
    if (away !== store.state.away) store.emit({ type: 'away.changed', away });
    requests.reconsider();
  };
  settings.onChange(() => {
    concealSecrets();
    applyPolicy();
  });
  let grace: NodeJS.Timeout | undefined;

  return {
    settings,
    audit,
    log,
    store,
    presence,
    requests,
    devices,
    sessions,
    savedList,
    work: new WorkBoard(),
    messages: new Messages(store, savedList),
    helms: new Helms(savedList),
    briefings: new Briefings(savedList, log),
    profiles,
    outbox,
    alerts,
    warn(id, text) {
      const { warnings } = store.state;
      if (warnings.find((warning) => warning.id === id)?.text === text) return;
      const others = warnings.filter((warning) => warning.id !== id);
      store.emit({ type: 'warnings.changed', warnings: text ? [...others, { id, text }] : others });
    },
    followHub(standing, graceMs) {
      presence.hub = standing;
      clearTimeout(grace);
      if (graceMs) grace = setTimeout(applyPolicy, graceMs).unref();
      else applyPolicy();
    },
    machines: new Machines(store, savedList),
    pairing: new Pairing(devices),
    record({ id, name }, action, { sessionId, detail } = {}) {
      const masked = detail && oneLine(maskSecrets(detail), 500);
      audit.append({ type: 'action', action, at: Date.now(), by: { id, name }, sessionId, detail: masked });
    },
  };
}
