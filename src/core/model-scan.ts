import type { Scan } from '../protocol/profiles.ts';
import type { Connection, Profiles } from './profiles.ts';

const PORT_WAITS_MS = 4000;

/** Lists one server's models, or with none those of whatever runner answers on the given loopback ports. */
export async function scanForModels(profiles: Profiles, ports: number[], server?: Connection): Promise<Scan> {
  const { list } = await profiles.providers();
  if (server) return { servers: [await list(server)], ports: [] };
  const tries = ports.map((port) => list({ baseUrl: `http://127.0.0.1:${port}` }, { timeoutMs: PORT_WAITS_MS }));
  const answers = await Promise.allSettled(tries);
  return { servers: answers.flatMap((answer) => (answer.status === 'fulfilled' ? answer.value : [])), ports };
}
