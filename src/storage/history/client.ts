import type { Agent } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import type { History } from '../../core/history.ts';
import type { OwnPricing } from '../../core/prices.ts';
import { projectName } from '../../core/sessions.ts';
import { daysOf } from '../../core/usage-report.ts';
import type { Spending } from '../../protocol/history.ts';
import type { Session } from '../../protocol/sessions.ts';
import type { Homes } from './catalogue.ts';
import { IndexerChild } from './child.ts';
import type { PastSession } from './indexer.ts';

const FIRST_SCAN_MS = 20_000;
/** Often enough to count every transcript long before its agent deletes it. */
const SCAN_EVERY_MS = 3_600_000;
/** An agent writes a turn's last lines a moment after it reports the turn's end. */
const SETTLE_MS = 1500;

/** The daemon's side of the history. It holds none of it, and also makes past sessions findable in the core. */
export function openHistory(
  { sessions, profiles, store, log }: Core,
  agents: Map<string, Agent>,
  script: string,
): History {
  const indexer = new IndexerChild(script, (error) => log.error('The indexer failed', error));
  const homes = (): Homes => [...agents].map(([name, agent]) => [name, agent.homes]);
  const priced = (): OwnPricing & { homes: Homes } => ({ homes: homes(), ...profiles.pricing() });
  const spending = (ids: string[] = []): Promise<Spending> => indexer.ask('spending', { ...priced(), ids });
  const asSession = (past: PastSession): Session =>
    sessions.get(past.id) ?? {
      ...past,
      ...sessions.marks(past.id),
      machine: store.state.machine,
      capabilities: agents.get(past.agent)?.program.portable ? ['profile'] : [],
      project: projectName(past.cwd),
      status: 'ended',
      statusAt: past.activeAt,
    };

  sessions.past = async (id) => {
    const past = await indexer.ask('find', { homes: homes(), id });
    return past && asSession(past);
  };

  // A failure has been logged already, and the next scan tries again.
  const scan = (): unknown => indexer.ask('scan', { homes: homes() }).catch(() => undefined);
  setTimeout(scan, FIRST_SCAN_MS).unref();
  setInterval(scan, SCAN_EVERY_MS).unref();

  const listeners = new Set<(spending: Spending) => void>();
  const settling = new Set<string>();
  const due = new Set<string>();
  async function announce(): Promise<void> {
    const ids = [...due];
    due.clear();
    for (const id of settling) noteActive(id);
    settling.clear();
    const spent = await spending(ids);
    if (spent.indexing) ids.forEach(noteActive);
    for (const listener of listeners) listener(spent);
  }
  function noteActive(id: string): void {
    if (!due.size) setTimeout(announce, SETTLE_MS).unref();
    due.add(id);
  }
  store.subscribe((event) => {
    if (event.type !== 'session.changed' || !listeners.size) return;
    // A change late in one wait has not settled by its end, and gets the next wait too.
    if (due.size) settling.add(event.session.id);
    noteActive(event.session.id);
  });

  return {
    spending,
    async page(query) {
      const page = await indexer.ask('page', { homes: homes(), query, marks: sessions.allMarks() });
      return { ...page, sessions: page.sessions.map(asSession), pinned: page.pinned.map(asSession) };
    },
    usage: (query) => indexer.ask('usage', { ...priced(), days: daysOf(query) }),
    drift: () => indexer.ask('drift', { homes: homes() }),
    onSpending(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
}
