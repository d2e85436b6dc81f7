import type { HookCall, HookLine } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import type { Recipient } from '../../core/courier.ts';
import type { Helm } from '../../core/helm.ts';
import { maskedLine } from '../../core/mask.ts';
import { isCommand } from '../../protocol/messages.ts';
import { toolSummary } from '../tool-summary.ts';
import { claudeDialect } from './dialect.ts';
import { itemsOf } from './feed-entries.ts';
import { isHeadless, type Payload } from './payload.ts';
import type { RegistryEntry } from './registry.ts';
import { type Entry, isPrompt, timeOf } from './transcript-line.ts';

/** Claude Code drops what a Stop hook says after this many continuations in a row. */
const CONTINUATIONS = 8;
const COMMAND_SETTLES_MS = 1000;

/** Turns one session's hooks, transcript and registry entry into what its helm needs to know. */
export class SessionSteering {
  readonly helm: Helm;
  readonly #core: Core;
  readonly #id: string;
  #version?: string;
  /** Counted twice, since the transcript lags and Farhand does not see every hook. Other tools' hooks count too. */
  #turnEnds = { hooked: 0, written: 0 };

  constructor(core: Core, id: string, own: Omit<Recipient, 'id' | 'dialect'>) {
    this.#core = core;
    this.#id = id;
    this.helm = core.helms.open(core, { id, ...own, dialect: claudeDialect(() => this.#version) });
  }

  /** Takes a hook that waits for an answer. Returns whether its line is held. */
  hold({ at, env }: HookCall, payload: Payload, line: HookLine): boolean {
    const { tool_name: tool = '', tool_input: input, cwd } = payload;
    if (payload.hook_event_name === 'PreToolUse')
      return this.helm.beforeChange(line, `${tool} ${toolSummary(tool, input, cwd)}`);
    if (!payload.stop_hook_active) this.#turnEnds = { hooked: 0, written: 0 };
    const { hooked, written } = this.#turnEnds;
    this.#turnEnds.hooked++;
    if (Math.max(hooked, written) >= (Number(env.CLAUDE_CODE_STOP_HOOK_BLOCK_CAP) || CONTINUATIONS)) return false;
    // Holding the turn's end would also hold back the news of background work.
    const background = payload.background_tasks?.some(({ status }) => status === 'running');
    return this.helm.courier.turnEnded(line, at, !isHeadless(env.CLAUDE_CODE_ENTRYPOINT) && !background);
  }

  heard({ env }: HookCall, payload: Payload, pid: number | undefined): void {
    const { TMUX, TMUX_PANE, FARHAND_TERMINAL } = env;
    if (pid && !isHeadless(env.CLAUDE_CODE_ENTRYPOINT)) this.helm.locate(pid, { TMUX, TMUX_PANE, FARHAND_TERMINAL });
    if (payload.hook_event_name === 'SessionEnd') this.#commandRan(Date.now());
  }

  registered({ pid, version, tmux, entrypoint, status, statusUpdatedAt = 0 }: RegistryEntry): void {
    this.#version = version;
    if (!this.helm.pane && !isHeadless(entrypoint))
      this.helm.locate(pid, undefined, { TMUX_PANE: tmux?.match(/%\d+$/)?.[0] });
    // Waiting lets a command that ends the session do so before the next message is typed.
    if (status !== 'idle') setTimeout(() => this.#commandRan(statusUpdatedAt), COMMAND_SETTLES_MS).unref();
  }

  read(entry: Entry): void {
    if (isPrompt(entry)) this.#turnEnds.written = 0;
    if (entry.subtype === 'stop_hook_summary') this.#turnEnds.written++;
    if (!this.#core.messages.of(this.#id).some(({ status }) => status === 'sending' || status === 'failed')) return;
    if (entry.type === 'system' && entry.content?.startsWith('Unknown command')) this.#commandFailed(entry.content);
    const shown =
      entry.type === 'assistant'
        ? []
        : itemsOf(entry).flatMap(({ content }) => (content.type === 'prompt' ? content.text : []));
    const queued = entry.type === 'queue-operation' && entry.content ? [entry.content] : [];
    for (const text of [...shown, ...queued, ...(entry.hookAdditionalContext ?? []), ...(entry.hookErrors ?? [])])
      this.helm.courier.heard(text, timeOf(entry));
  }

  #commandFailed(why: string): void {
    for (const { id, text } of this.#core.messages.of(this.#id, 'sending')) {
      if (isCommand(text)) this.#core.messages.settle(id, { status: 'failed', note: maskedLine(why) });
    }
  }

  /** A built-in command fires no hook and may write nothing until it ends, so its effect confirms it. */
  #commandRan(at: number): void {
    for (const { text } of this.#core.messages.of(this.#id, 'sending'))
      if (isCommand(text)) this.helm.courier.heard(text, at);
  }
}
