import type { HookCall, HookLine } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import { maskSecrets } from '../../core/mask.ts';
import type { Session } from '../../protocol/sessions.ts';
import { oneLine } from '../../protocol/visible-text.ts';
import type { Line } from '../../system/lines.ts';
import { isAlive } from '../../system/processes.ts';
import { Tail } from '../../system/tail.ts';
import { callKey } from './call-ledger.ts';
import { OpenPrompts } from './open-prompts.ts';
import { isHeadless, isHumanPrompt, modeName, type Payload } from './payload.ts';
import type { RegistryEntry } from './registry.ts';
import { type Signals, statusOf } from './status.ts';
import { type Entry, readEntry, timeOf } from './transcript-line.ts';
import { subagentTranscript } from './transcript-path.ts';

const DIALOG_NOTIFICATIONS = new Set(['permission_prompt', 'agent_needs_input', 'elicitation_dialog']);
const MAIN = '';

const brief = (text: string | undefined): string | undefined => text && oneLine(maskSecrets(text.slice(0, 4000)), 160);

/** One running Claude Code session. Its hooks, registry entry and transcript each tell a part of the truth. */
export class LiveSession {
  readonly prompts: OpenPrompts;
  pid?: number;
  /** When the latest hook or registry change happened. */
  heardAt: number;
  readonly #core: Core;
  readonly #readRegistry: (pid: number) => void;
  readonly #base: Pick<Session, 'id' | 'cwd' | 'startedAt'>;
  readonly #signals: Signals = { ended: false };
  readonly #details: Pick<Session, 'branch' | 'model' | 'mode'> = {};
  readonly #titles: { custom?: string; generated?: string; prompt?: string } = {};
  /** By sub-agent id. */
  readonly #tails = new Map<string, Tail>();
  #registry?: RegistryEntry;
  #activeAt: number;

  constructor(core: Core, base: Pick<Session, 'id' | 'cwd' | 'startedAt'>, readRegistry: (pid: number) => void) {
    this.#core = core;
    this.#base = base;
    this.#readRegistry = readRegistry;
    this.#activeAt = base.startedAt;
    this.heardAt = base.startedAt;
    this.prompts = new OpenPrompts(core, {
      session: () => core.sessions.get(base.id) ?? this.#report(),
      refresh: () => this.refresh(),
      isAlive: () => this.pid === undefined || isAlive(this.pid),
    });
  }

  get ended(): boolean {
    return this.#signals.ended;
  }

  get transcript(): string | undefined {
    return this.#tails.get(MAIN)?.path;
  }

  follow(path: string, agentId = MAIN): void {
    if (this.#tails.get(agentId)?.path === path) return;
    this.#tails.get(agentId)?.close();
    this.#tails.set(agentId, new Tail(path, (lines, old) => this.#read(lines, old, agentId || undefined)));
  }

  /** Looks for a dead process and for new transcript lines. */
  poll(): void {
    if (this.pid !== undefined && !isAlive(this.pid)) this.end(Date.now());
    for (const tail of this.#tails.values()) tail.poll();
  }

  refresh(): void {
    this.poll();
    if (this.pid !== undefined) this.#readRegistry(this.pid);
  }

  hook(call: HookCall, payload: Payload, line?: HookLine): boolean {
    const { agent_id: agentId } = payload;
    if (call.at >= this.heardAt && !agentId) {
      this.#details.mode = modeName(payload.permission_mode) ?? this.#details.mode;
      this.#details.model = payload.model ?? this.#details.model;
    }
    this.#heard(call.at);
    if (agentId && this.transcript) this.follow(subagentTranscript(this.transcript, agentId), agentId);
    const asks = payload.hook_event_name === 'PermissionRequest' || payload.hook_event_name === 'Elicitation';
    if (asks) this.#turnRuns(call.at, agentId);
    else this.#lifecycle(call, payload);
    this.#report();
    const held = asks && line !== undefined && this.prompts.ask(call, payload, line);
    // A hook that asks again after a restart may have been answered at the desk meanwhile.
    if (held) this.#applyRegistry();
    return held;
  }

  registered(entry: RegistryEntry): void {
    this.#registry = entry;
    const { status, statusUpdatedAt: at = entry.startedAt, waitingFor } = entry;
    if (status) {
      // The user opening a menu is no prompt.
      const waiting = status === 'waiting' && waitingFor !== 'dialog open';
      const phase = waiting ? 'waiting' : status === 'busy' ? 'busy' : 'idle';
      if (phase !== 'idle' && (this.#signals.phase ?? 'idle') === 'idle') this.#signals.turnAt = at;
      this.#signals.phase = phase;
      this.#heard(at);
    }
    this.#report();
    this.#applyRegistry();
  }

  end(at: number): void {
    if (this.ended) return;
    this.#signals.ended = true;
    this.heardAt = at;
    this.prompts.withdrawAll();
    for (const tail of this.#tails.values()) tail.close();
    this.#tails.clear();
    this.#report();
  }

  #applyRegistry(): void {
    const { status, statusUpdatedAt: at } = this.#registry ?? {};
    if (at === undefined) return;
    if (this.#signals.phase === 'waiting') this.prompts.dialogShown(at);
    else if (status !== 'waiting') this.prompts.dialogGone(at, true);
  }

  #lifecycle({ at, env }: HookCall, payload: Payload): void {
    const { agent_id: agentId, tool_name: tool, tool_use_id: callId, last_assistant_message: said } = payload;
    switch (payload.hook_event_name) {
      case 'UserPromptSubmit':
        this.#turnRuns(at, agentId);
        if (!isHumanPrompt(payload.prompt ?? '')) break;
        this.#titles.prompt ??= brief(payload.prompt);
        if (!isHeadless(env.CLAUDE_CODE_ENTRYPOINT)) this.#core.requests.deskUsed(at);
        break;
      case 'PostToolUse':
      case 'PostToolUseFailure':
        if (!tool || !callId) break;
        this.prompts.settle(
          callId,
          callKey(agentId, tool, payload.tool_input, payload.cwd),
          at - (payload.duration_ms ?? 0),
        );
        this.#movedOn(at);
        break;
      case 'Notification':
        if (!DIALOG_NOTIFICATIONS.has(payload.notification_type ?? '')) break;
        if (this.#signals.phase === 'waiting' || (this.#registry?.statusUpdatedAt ?? 0) < at) {
          this.prompts.dialogShown(at, brief(payload.message));
        }
        break;
      case 'ElicitationResult':
        this.#movedOn(at);
        break;
      case 'Stop': {
        const background = payload.background_tasks?.some(({ status }) => status === 'running');
        this.#turnEnded({ as: background ? 'working' : 'done', at, text: brief(said) });
        break;
      }
      case 'StopFailure':
        this.#turnEnded({ as: 'failed', at, text: brief(said ?? payload.error) });
        break;
      case 'Interrupt':
        this.#turnEnded({ as: 'idle', at });
        if (payload.source === 'user') this.#core.requests.deskUsed(at);
        break;
      case 'SubagentStop':
        if (!agentId) break;
        this.prompts.turnEnded(at, agentId);
        this.#tails.get(agentId)?.close();
        this.#tails.delete(agentId);
        break;
      case 'SessionEnd':
        this.end(at);
    }
  }

  #read(lines: Iterable<Line>, catchingUp: boolean, agentId: string | undefined): void {
    for (const line of lines) {
      const entry = readEntry(line);
      if (!entry) continue;
      this.prompts.read(entry, agentId);
      this.#activeAt = Math.max(this.#activeAt, Math.min(timeOf(entry), Date.now()));
      if (entry.message?.content.some(({ type }) => type === 'tool_result')) this.#movedOn(timeOf(entry));
      if (!agentId) this.#learn(entry, catchingUp);
    }
    this.#report();
  }

  #learn(entry: Entry, catchingUp: boolean): void {
    const at = timeOf(entry);
    const said = entry.message?.content[0]?.text;
    this.#titles.custom = brief(entry.customTitle) ?? this.#titles.custom;
    this.#titles.generated = brief(entry.aiTitle) ?? this.#titles.generated;
    this.#titles.prompt ??= brief(entry.lastPrompt);
    this.#details.mode = modeName(entry.permissionMode) ?? this.#details.mode;
    if (entry.gitBranch) this.#details.branch = entry.gitBranch === 'HEAD' ? undefined : entry.gitBranch;
    if (entry.isApiErrorMessage) this.#turnEnded({ as: 'failed', at, text: brief(said) });
    else if (entry.type === 'assistant') this.#details.model = entry.message?.model ?? this.#details.model;
    if (entry.type === 'user' && said?.startsWith('[Request interrupted by user')) this.#turnEnded({ as: 'idle', at });
    // For a turn that ended before Farhand was listening. Otherwise the Stop hook knows more.
    const failedJustNow = this.#signals.ending && at - this.#signals.ending.at < 1000;
    if (catchingUp && entry.subtype === 'turn_duration' && !failedJustNow) this.#turnEnded({ as: 'done', at });
  }

  #heard(at: number): void {
    this.heardAt = Math.max(this.heardAt, at);
    this.#activeAt = Math.max(this.#activeAt, at);
  }

  /** Only without the registry's word do hooks say that a turn has begun. */
  #turnRuns(at: number, agentId: string | undefined): void {
    if (!this.#signals.phase && !agentId) this.#signals.turnAt = Math.max(this.#signals.turnAt ?? 0, at);
  }

  #movedOn(at: number): void {
    if (this.#signals.phase !== 'waiting') this.prompts.dialogGone(at, false);
  }

  #turnEnded(ending: NonNullable<Signals['ending']>): void {
    // A resumed session starts idle, however its last life ended.
    if (ending.at < this.#base.startedAt) return;
    if (ending.at >= (this.#signals.ending?.at ?? 0)) this.#signals.ending = ending;
    this.prompts.turnEnded(ending.at);
    this.#movedOn(ending.at);
  }

  #report(): Session {
    const { custom, generated, prompt } = this.#titles;
    return this.#core.sessions.report({
      ...this.#base,
      agent: 'claude',
      capabilities: ['approve'],
      ...statusOf(this.#signals),
      activeAt: this.#activeAt,
      title: custom ?? generated ?? prompt,
      ...this.#details,
    });
  }
}
