import { signal } from '@preact/signals';
import type { Delivery } from '../../src/protocol/alerts.ts';
import { api } from '../connection/api.ts';
import { toast } from '../ui/toast.tsx';

export type Values = Record<string, string | number | boolean>;
interface Deliveries {
  channels: string[];
  deliveries: Delivery[];
}

/** Longer than the daemon waits for a service. */
const TEST_MS = 20_000;

/** The config as dotted keys, with secrets hidden. */
export const settings = signal<Values>();
export const outbox = signal<Deliveries>({ channels: [], deliveries: [] });
export const loadProblem = signal<string>();

export async function load(): Promise<void> {
  const [config, log] = await Promise.all([
    api<{ settings: Values }>('GET', 'settings'),
    api<Deliveries>('GET', 'deliveries'),
  ]);
  if (log.ok) outbox.value = log.body;
  if (config.ok) settings.value = config.body.settings;
  loadProblem.value = config.ok ? undefined : config.message;
}

/** `null` restores a default. Resolves with the refusal, if there is one. */
export async function save(changes: Record<string, Values[string] | null>): Promise<string | undefined> {
  const reply = await api('PATCH', 'settings', changes);
  if (!reply.ok) return reply.message;
  await load();
}

/** Resolves with what went wrong, if anything. */
export async function sendTest(channel: string): Promise<string | undefined> {
  const reply = await api<Deliveries>('POST', 'alerts/test', { channel }, TEST_MS);
  await load();
  if (!reply.ok) return reply.message;
  const [delivery] = reply.body.deliveries;
  return delivery ? delivery.error : 'That channel is not set up.';
}

export function report(problem: string | undefined, done?: string): void {
  if (problem) toast(problem, 'problem');
  else if (done) toast(done);
}
