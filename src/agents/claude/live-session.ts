import type { HookCall, HookLine } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import { maskedLine } from '../../core/mask.ts';
import type { Session } from '../../protocol/sessions.ts';
import { flagFor } from '../../system/flags.ts';
import type { Line } from '../../system/lines.ts';
import { isAlive, terminate } from '../../system/processes.ts';
import { Tail } from '../../system/tail.ts';
import { callKey } from './call-ledger.ts';
import { CompactionWatch } from './compaction.ts';
import { Details } from './details.ts';
import { OpenPrompts } from './open-prompts.ts';
import { outageOf } from './outage.ts';
import { isHeadless, isHumanPrompt, type Payload } from './payload.ts';
import type { RegistryEntry } from './registry.ts';
import { SessionSteering } from './session-steering.ts';
import { isInForeground, SessionWork } from './session-work.ts';
import { type Signals, statusOf } from './status.ts';
import { type Entry, readEntry, timeOf } from './transcript-line.ts';
import { subagentTranscript } from './transcript-path.ts';

const DIALOG_NOTIFICATIONS = new Set(['permission_prompt', 'agent_needs_input', 'elicitation_dialog']);
const MAIN = '';
const WAKES_WITHIN_MS = 1200;

const brief = (text: string | undefined): string | undefined => text && maskedLine(text);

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
  readonly #details = new Details();
  readonly #compaction = new CompactionWatch(() => this.#report());
  readonly #work: SessionWork;
  readonly #steering: SessionSteering;
  /** By sub-agent id. */
  readonly #tails = new Map<string, Tail>();
  #registry?: RegistryEntry;
  #announced?: { at: number; message: string };
  #promptAt = 0;
  #activeAt: number;
  #repliedAt = 0;

  constructor(core: Core, base: Pick<Session, 'id' | 'cwd' | 'startedAt'>, readRegistry: (pid: number) => void) {
    this.#core = core;
    this.#base = base;
    this.#readRegistry = readRegistry;
    this.#work = new SessionWork(core.work, base.id);
    this.#steering = new SessionSteering(core, base.id, {
      refresh: () => this.refresh(),
      end: () => terminate(this.pid),
      inBackground: () => this.#signals.ending?.as === 'working' && this.#signals.ending.at > this.#promptAt,
      interrupted: () => this.#turnEnded({ as: 'idle', at: Date.now() }),
    });
    this.#activeAt = base.startedAt;
    this.heardAt = base.startedAt;
    this.prompts = new OpenPrompts(core, {
      session: () => core.sessions.get(base.id) ?? this.#report(),
      refresh: () => this.refresh(),
      isInForeground: (agentId) => this.transcript !== undefined && isInForeground(this.transcript, agentId),
      isAlive: () => this.pid === undefined || isAlive(this.pid),
    });
  }

  get ended(): boolean {
    return this.#signals.ended;
  }

  get transcript(): string | undefined {
    return this.#tails.get(MAIN)?.path;
  }

  /** The per-tool and per-line hooks that this session needs just now. */
  get flags(): string[] {
    const own = [this.prompts.holding && 'asking', this.#core.work.isWatched(this.#base.id) && 'watching'];
    return this.ended
      ? []
      : [...own, ...this.#steering.helm.flags].flatMap((name) => (name ? flagFor(name, this.pid) : []));
  }

  follow(path: string, agentId = MAIN): void {
    if (this.#tails.get(agentId)?.path === path) return;
    this.#tails.get(agentId)?.close();
    this.#tails.set(agentId, new Tail(path, (lines, old) => this.#read(lines, old, agentId || undefined)));
  }

  poll(): void {
    this.#catchUp();
    if (!this.ended) this.#steering.helm.review();
    const worthLooking = !this.ended && this.#signals.phase !== 'idle' && this.#core.work.isWatched(this.#base.id);
    this.#compaction.poll(worthLooking ? this.#steering.helm.pane : undefined);
  }

  /** Looks for a dead process and for new transcript lines. */
  #catchUp(): void {
    if (this.pid !== undefined && !isAlive(this.pid)) this.end(Date.now());
    for (const tail of this.#tails.values()) tail.poll();
  }

  refresh(): void {
    this.#catchUp();
    if (this.pid !== undefined) this.#readRegistry(this.pid);
  }

  hook(call: HookCall, payload: Payload, line?: HookLine): boolean {
    const { agent_id: agentId } = payload;
    if (this.heardAt > Date.now() + 1000) this.#rewind(call.at - 1);
    if (call.at >= this.heardAt && !agentId) this.#details.hear(payload);
    this.#heard(call.at);
    // Compaction reports a sub-agent with no type, which is none.
    if (agentId && payload.agent_type) this.#work.started(agentId, payload.agent_type, call.at);
    if (agentId) this.#followSubagent(agentId);
    this.#steering.heard(call, payload, this.pid);
    if (line && (payload.hook_event_name === 'PreToolUse' || payload.hook_event_name === 'Stop')) {
      this.#report();
      const held = this.#steering.hold(call, payload, line);
      this.#steering.helm.review();
      return held;
    }
    const asks = payload.hook_event_name === 'PermissionRequest' || payload.hook_event_name === 'Elicitation';
    if (asks) this.#turnRuns(call.at, agentId);
    else this.#lifecycle(call, payload);
    this.#report();
    const held = asks && line !== undefined && this.prompts.ask(call, payload, line);
    // A hook that asks again after a restart may have been answered at the desk meanwhile.
    if (held) this.#applyRegistry();
    if (!this.ended) this.#steering.helm.review();
    return held;
  }

  registered(entry: RegistryEntry): void {
    this.#registry = entry;
    const { status, statusUpdatedAt: at = entry.startedAt, waitingFor } = entry;
    if (status) {
      // The user opening a menu is no prompt, but some prompts look like one until a hook announces them.
      const menu = waitingFor === 'dialog open';
      this.#announced = status === 'waiting' && menu ? this.prompts.announcedSince(at) : undefined;
      const waiting = status === 'waiting' && (!menu || this.#announced !== undefined);
      const phase = waiting ? 'waiting' : status === 'busy' ? 'busy' : 'idle';
      if (phase !== 'idle' && (this.#signals.phase ?? 'idle') === 'idle') this.#signals.turnAt = at;
      this.#signals.phase = phase;
      if (status === 'idle') setTimeout(() => this.#stayedIdle(entry), WAKES_WITHIN_MS).unref();
      this.#heard(at);
    }
    this.#report();
    this.#applyRegistry();
    this.#steering.registered(entry);
    this.#steering.helm.review();
  }

  end(at: number): void {
    if (this.ended) return;
    this.#signals.ended = true;
    this.heardAt = at;
    this.prompts.withdrawAll();
    this.#work.stopped(at);
    this.#work.dropDraft();
    for (const tail of this.#tails.values()) tail.close();
    this.#tails.clear();
    this.#report();
    this.#core.helms.close(this.#base.id);
  }

  /** Background work can end without waking the agent for a turn, as when it is killed. */
  #stayedIdle(entry: RegistryEntry): void {
    this.refresh();
    const { ending } = this.#signals;
    const at = entry.statusUpdatedAt ?? 0;
    if (this.ended || this.#registry?.statusUpdatedAt !== at || ending?.as !== 'working' || at < ending.at + 500)
      return;
    this.#turnEnded({ ...ending, as: 'done', at });
    this.#report();
  }

  #followSubagent(id: string): void {
    if (this.transcript) this.follow(subagentTranscript(this.transcript, id), id);
  }

  #applyRegistry(): void {
    const { status, statusUpdatedAt: at } = this.#registry ?? {};
    if (at === undefined) return;
    if (this.#signals.phase === 'waiting')
      this.prompts.dialogShown(this.#announced?.at ?? at, this.#announced?.message);
    else if (status !== 'waiting') this.prompts.dialogGone(at, true);
  }

  #lifecycle({ at, env }: HookCall, payload: Payload): void {
    const { agent_id: agentId, tool_name: tool, tool_use_id: callId, last_assistant_message: said } = payload;
    switch (payload.hook_event_name) {
      case 'UserPromptSubmit':
        this.#promptAt = Math.max(this.#promptAt, at);
        this.#turnRuns(at, agentId);
        if (!isHumanPrompt(payload.prompt ?? '')) break;
        if (payload.prompt) this.#details.prompted(payload.prompt);
        if (this.#steering.helm.prompted(payload.prompt ?? '', at) && !isHeadless(env.CLAUDE_CODE_ENTRYPOINT))
          this.#core.requests.deskUsed(at);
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
          this.prompts.announce(at, brief(payload.message) ?? 'Claude Code needs you.');
        }
        break;
      case 'MessageDisplay':
        if (!agentId && at > (this.#signals.ending?.at ?? 0))
          this.#work.streamed(payload.message_id ?? '', payload.index ?? 0, payload.delta ?? '');
        break;
      case 'ElicitationResult':
        this.#movedOn(at);
        break;
      case 'Stop': {
        if (said && !agentId) this.#core.sessions.replied(this.#base.id, said, at);
        const background = payload.background_tasks?.some(({ status }) => status === 'running');
        this.#turnEnded({ as: background ? 'working' : 'done', at, text: brief(said) });
        break;
      }
      case 'StopFailure':
        this.#turnEnded({
          as: 'failed',
          at,
          text: brief(said ?? payload.error),
          outage: outageOf(payload.error, said),
        });
        break;
      case 'Interrupt':
        this.#core.briefings.interrupted(this.#base.id, this.#repliedAt);
        this.#turnEnded({ as: 'idle', at });
        if (payload.source === 'user') this.#core.requests.deskUsed(at);
        break;
      case 'SubagentStop':
        if (!agentId) break;
        this.prompts.turnEnded(at, agentId);
        this.#work.stopped(at, agentId);
        this.#tails.get(agentId)?.close();
        this.#tails.delete(agentId);
        break;
      case 'SessionEnd':
        this.end(at);
    }
  }

  #read(lines: Iterable<Line>, catchingUp: boolean, agentId: string | undefined): void {
    for (const line of lines) {
      const entry = readEntry(line.bytes);
      if (!entry) continue;
      this.prompts.read(entry, agentId);
      this.#work.read(entry, agentId);
      this.#activeAt = Math.max(this.#activeAt, Math.min(timeOf(entry), Date.now()));
      if (entry.message?.content.some(({ type }) => type === 'tool_result')) this.#movedOn(timeOf(entry));
      if (!agentId) this.#learn(entry, catchingUp);
    }
    const { transcript } = this;
    if (transcript && catchingUp && !agentId) {
      for (const id of this.#work.discover(transcript, this.#base.startedAt)) this.#followSubagent(id);
    }
    if (transcript) this.#work.look(transcript);
    this.#report();
  }

  #learn(entry: Entry, catchingUp: boolean): void {
    const at = timeOf(entry);
    const said = entry.message?.content[0]?.text;
    this.#details.read(entry);
    this.#steering.read(entry);
    if (entry.type === 'assistant') this.#repliedAt = at;
    if (entry.subtype === 'compact_boundary') this.#compaction.poll(undefined);
    if (entry.subtype === 'compact_boundary') this.#core.briefings.lost(this.#base.id, at);
    if (entry.isApiErrorMessage)
      this.#turnEnded({ as: 'failed', at, text: brief(said), outage: outageOf(entry.error, said) });
    if (entry.type === 'user' && said?.startsWith('[Request interrupted by user')) this.#turnEnded({ as: 'idle', at });
    // For a turn that ended before Farhand was listening. Otherwise the Stop hook knows more.
    const failedJustNow = this.#signals.ending && at - this.#signals.ending.at < 1000;
    if (catchingUp && entry.subtype === 'turn_duration' && !failedJustNow) this.#turnEnded({ as: 'done', at });
  }

  /** The clock was set back. What happened before must not outrank what happens next. */
  #rewind(to: number): void {
    const signals = this.#signals;
    this.heardAt = to;
    this.#activeAt = to;
    this.#base.startedAt = Math.min(this.#base.startedAt, to);
    signals.turnAt &&= Math.min(signals.turnAt, to);
    if (signals.ending) signals.ending.at = Math.min(signals.ending.at, to);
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
    if (ending.as === 'done') this.#work.stopped(ending.at);
    else if (ending.as !== 'working') this.#work.dropDraft();
    this.#movedOn(ending.at);
  }

  #report(): Session {
    return this.#core.sessions.report({
      ...this.#base,
      agent: 'claude',
      capabilities: ['approve', 'message', 'stop', 'pause', 'step', 'rules', 'resume', 'end', 'profile', 'context'],
      ...statusOf(this.#signals),
      activeAt: this.#activeAt,
      compacting: this.#compaction.running || undefined,
      ...this.#details.known,
    });
  }
}
