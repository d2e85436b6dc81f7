import { existsSync } from 'node:fs';
import type { Agent, HookCall, HookLine } from '../../core/agent.ts';
import type { Core } from '../../core/core.ts';
import { validate } from '../../protocol/validate.ts';
import type { SetFlags } from '../../system/flags.ts';
import { isAlive } from '../../system/processes.ts';
import { Rounds } from '../rounds.ts';
import { brief } from './briefing.ts';
import { LiveSession } from './live-session.ts';
import { Id, Payload } from './payload.ts';
import { claudeProgram } from './program.ts';
import { Registry, type RegistryEntry } from './registry.ts';
import { isSummaryRun } from './summariser.ts';
import { claudeFormat } from './transcript-format.ts';
import { findTranscript, isTranscript, subagentTranscript } from './transcript-path.ts';

/** Routes Claude Code's hooks and registry entries to its running sessions. */
export class ClaudeAgent implements Agent {
  readonly format = claudeFormat((sessionId, subagentId) => this.#find(sessionId, subagentId));
  readonly program = claudeProgram;
  readonly #core: Core;
  readonly #sessions = new Map<string, LiveSession>();
  /** By Claude Code folder. Hooks name any that the user has besides the usual one. */
  readonly #registries = new Map<string, Registry>();
  readonly #rounds: Rounds;

  constructor(core: Core, homes: string[], setFlags: SetFlags) {
    this.#core = core;
    this.#rounds = new Rounds(core, this.#sessions, setFlags, () => this.#scan());
    for (const home of homes) this.#watchHome(home);
    core.store.subscribe((event) => {
      if (event.type === 'request.ended') this.#sessions.get(event.outcome.sessionId)?.prompts.ended(event.outcome);
      // Another process may have the same conversation open.
      if (event.type === 'session.changed' && event.session.status === 'ended')
        for (const registry of this.#registries.values()) registry.forget();
    });
  }

  hook(call: HookCall, line?: HookLine): boolean {
    const payload = validate(Payload, call.payload, 'The hook payload');
    const { session_id: id, transcript_path: transcript, hook_event_name: event } = payload;
    if (isSummaryRun(id)) return false;
    if (line && (event === 'UserPromptSubmit' || event === 'SessionStart'))
      return brief(this.#core.briefings, payload, line);
    if (call.env.CLAUDE_CONFIG_DIR) this.#watchHome(call.env.CLAUDE_CONFIG_DIR);
    let session = this.#sessions.get(id);
    const resumes = event === 'SessionStart' || event === 'UserPromptSubmit' || line !== undefined;
    if (session?.ended && !(resumes && call.at > session.heardAt)) return false;
    if (!session || session.ended) session = this.#begin(id, call.env.CLAUDE_PROJECT_DIR ?? payload.cwd, call.at);

    // A pid that was never seen alive may belong to another container, and says nothing.
    if (call.pid && call.at >= session.heardAt && (call.replayed || isAlive(call.pid))) session.pid = call.pid;
    if (transcript && transcript !== session.transcript) {
      if (this.homes.some((home) => isTranscript(transcript, home))) session.follow(transcript);
      else this.#rounds.complain(`${transcript} is outside Claude Code’s folder`);
    }
    return session.hook(call, payload, line);
  }

  /** The Claude Code folders in use. */
  get homes(): string[] {
    return [...this.#registries.keys()];
  }

  #find(sessionId: string, subagentId?: string): string | undefined {
    if (![sessionId, subagentId ?? '-'].every((id) => Id.safeParse(id).success)) return undefined;
    const main =
      this.#sessions.get(sessionId)?.transcript ??
      this.homes.map((home) => findTranscript(home, '', sessionId)).find(existsSync);
    const path = main && subagentId ? subagentTranscript(main, subagentId) : main;
    return path && this.homes.some((home) => isTranscript(path, home)) ? path : undefined;
  }

  #begin(id: string, cwd: string, startedAt: number): LiveSession {
    const session = new LiveSession(this.#core, { id, cwd, startedAt }, (pid) => {
      for (const registry of this.#registries.values()) registry.read(`${pid}.json`);
    });
    this.#sessions.set(id, session);
    return session;
  }

  #watchHome(home: string): void {
    if (this.#registries.has(home)) return;
    this.#registries.set(home, new Registry(home, (entry) => this.#registered(entry, home)));
    this.#scan();
  }

  #scan(): void {
    for (const registry of this.#registries.values()) this.#rounds.guard(() => registry.scan());
  }

  #registered(entry: RegistryEntry, home: string): void {
    const { sessionId: id, pid, cwd, startedAt, statusUpdatedAt } = entry;
    if (isSummaryRun(id)) return;
    let session = this.#sessions.get(id);
    // An entry lingers as its session ends, and on old versions keeps naming the session from before /clear.
    if (session?.ended && session.pid === pid && (statusUpdatedAt ?? 0) < session.heardAt + 1000) return;
    if (!session || session.ended) session = this.#begin(id, cwd, startedAt);
    for (const other of entry.status ? this.#sessions.values() : []) {
      if (other !== session && other.pid === pid && other.heardAt < (statusUpdatedAt ?? 0)) other.end(Date.now());
    }
    session.pid = pid;
    const found = session.transcript ? undefined : findTranscript(home, cwd, id);
    if (found && isTranscript(found, home)) session.follow(found);
    session.registered(entry);
  }
}
