import type { Agent } from '../core/agent.ts';
import type { Core } from '../core/core.ts';
import type { Lessons } from '../core/habits.ts';
import type { PriceList } from '../core/prices.ts';
import type { Rulebook } from '../core/rulebook.ts';
import type { Summariser } from '../core/summariser.ts';
import type { HistoryFormat } from '../core/transcripts.ts';
import type { Finding } from '../protocol/health.ts';
import type { SetFlags } from '../system/flags.ts';
import type { Paths } from '../system/paths.ts';

export interface AgentFinding extends Finding {
  /** The agent is not installed, which is no problem where another one is. */
  absent?: boolean;
  /** An installed hook, which is tried out if the daemon runs. */
  probe?: { shell: string; command: string };
}

/** Putting Farhand into an agent and taking it out. Each step gives what there is to tell the user, if anything. */
export interface SetUp {
  install(paths: Paths): Promise<string | undefined>;
  uninstall(paths: Paths): Promise<string | undefined>;
  examine(paths: Paths): Promise<AgentFinding[]>;
}

export interface Adapter {
  open(core: Core, paths: Paths, setFlags: SetFlags): Agent;
  /** Gives a chore that keeps a warning up while the agent would not run Farhand's hooks. */
  watchHooks(core: Core, paths: Paths): () => void;
  /** For the agent whose permission rules the phone edits. */
  rules?: { book(paths: Paths): Promise<Rulebook>; lessons: Lessons };
}

/** The CLI, the daemon and the indexer each load only their own part. */
interface Parts {
  setUp(): Promise<SetUp>;
  adapter(): Promise<Adapter>;
  history(): Promise<HistoryFormat>;
  prices?(): Promise<PriceList>;
}

/** The agents that Farhand works with, by the name in their hook commands. The first is launched by default. */
const AGENTS: Record<string, Parts> = {
  claude: {
    setUp: () => import('./claude/set-up.ts'),
    adapter: () => import('./claude/adapter.ts'),
    history: async () => (await import('./claude/history-format.ts')).claudeHistory,
    prices: async () => (await import('./claude/price-list.ts')).claudePrices,
  },
  codex: {
    setUp: () => import('./codex/set-up.ts'),
    adapter: () => import('./codex/adapter.ts'),
    history: async () => (await import('./codex/history-format.ts')).codexHistory,
  },
};

/** One part of every agent, by name. */
export async function loadAgents<Part>(pick: (parts: Parts) => Promise<Part>): Promise<Map<string, Part>> {
  const loading = Object.entries(AGENTS).map(async ([kind, parts]) => [kind, await pick(parts)] as const);
  return new Map(await Promise.all(loading));
}

/** Any agent may run any maker's model, so every call is priced by all of these. */
export const loadPriceLists = (): Promise<PriceList[]> =>
  Promise.all(Object.values(AGENTS).flatMap(({ prices }) => prices?.() ?? []));

/** The agent whose own model can shorten its replies. `cwd` is a folder that holds no project. */
export const loadSummariser = async (cwd: string): Promise<Summariser> =>
  (await import('./claude/summariser.ts')).claudeSummariser(cwd);
