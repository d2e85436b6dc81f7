import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { FarhandError } from '../protocol/errors.ts';
import { type Launched, type LaunchOptions, NewSession, type Preset } from '../protocol/launch.ts';
import { OWN_LOGIN } from '../protocol/profile-words.ts';
import type { Session } from '../protocol/sessions.ts';
import type { Core } from './core.ts';
import { promptSettles } from './late-dialogs.ts';
import type { Actor, Saved } from './ports.ts';
import type { Plan, Program } from './program.ts';
import { projectName } from './sessions.ts';
import { watchStart } from './start-watch.ts';
import type { TerminalSpec, Terminals } from './terminals.ts';
import { comesTrue, pause } from './typing.ts';

/** What launching needs of the machine. */
export interface Workplace {
  /** The absolute path of an existing folder, or a refusal that says what is wrong with it. */
  folder(path: string): string;
  /** Returns the new worktree's counterpart of `cwd`. */
  addWorktree(cwd: string, branch: string): Promise<string>;
  /** The user's environment. */
  environment(): Promise<Record<string, string>>;
}

/** A launch from `farhand run`, which brings the desk's own arguments and environment. */
export interface AtDesk {
  args: string[];
  env: Record<string, string>;
  size?: TerminalSpec['size'];
}

/** How a terminal's agent was launched, so that it can be launched again. */
const Origin = NewSession.pick({ agent: true, preset: true, profile: true, model: true }).extend({
  terminalId: z.string(),
  sessionId: z.string().optional(),
  args: z.array(z.string()).optional(),
});
export type Origin = z.infer<typeof Origin>;

const KEPT_ORIGINS = 200;
const EXIT_NOTICED_MS = 5000;
const OF_ANOTHER_TERMINAL = /^(TMUX|TMUX_PANE|FARHAND_TERMINAL|NODE_CHANNEL_\w+)$/;

/** Starts agents in terminals. From then on they are sessions like any other. */
export class Launches {
  readonly #core: Core;
  readonly #programs: Map<string, Program>;
  readonly #terminals: Terminals;
  readonly #workplace: Workplace;
  readonly #origins: Saved<Origin[]>;
  /** By terminal. They may hold keys, so they are not saved. */
  readonly #deskEnvironments = new Map<string, AtDesk['env']>();
  /** Sessions that are on their way up, with their terminal once they have one. One that has yet to be chosen goes by its folder. */
  readonly #starting = new Map<string, string | undefined>();

  constructor(core: Core, programs: Map<string, Program>, terminals: Terminals, workplace: Workplace) {
    this.#core = core;
    this.#programs = programs;
    this.#terminals = terminals;
    this.#workplace = workplace;
    this.#origins = core.savedList('origins', Origin);
  }

  async options(): Promise<LaunchOptions> {
    const agents = [...this.#programs].map(async ([kind, { name, models, find, portable }]) => ({
      kind,
      name,
      models,
      takesProfiles: Boolean(portable),
      installed: Boolean(await find()),
    }));
    const presets = Object.entries(this.#core.settings.current.presets).map(([name, preset]) => {
      const { description, model, profile } = preset;
      return { name, description, model, profile, skipsPermissions: this.#skipsPermissions(preset) };
    });
    const profiles = Object.entries(this.#core.settings.current.profiles).map(([name, { baseUrl, model }]) => ({
      name,
      baseUrl,
      model,
    }));
    return { agents: await Promise.all(agents), presets, profiles };
  }

  /** Resolves once the agent is up, or is showing a dialog that the person has to answer. */
  async start(wanted: NewSession, by: Actor, inMode?: string): Promise<Launched> {
    const { sessions, messages } = this.#core;
    const old = wanted.resume === undefined ? undefined : await sessions.find(wanted.resume);
    const asked = this.#asBefore(this.#withProfile(wanted, old?.id), old?.id);
    const agent = old?.agent ?? asked.agent ?? this.#firstAgent();
    const given = asked.cwd ?? old?.cwd;
    if (!given) throw new FarhandError('invalid', 'A new session needs a folder: give `cwd`.');
    if (this.#skipsPermissions(this.#preset(asked)) && !asked.confirm) {
      throw new FarhandError(
        'invalid',
        'This preset lets the agent run any command and change any file without asking. Send `confirm: true` to start it.',
      );
    }
    const forked = old !== undefined && (asked.fork === true || this.#isRunning(old.id));
    const id = old && !forked ? old.id : randomUUID();
    const { portable, read } = this.#program(agent);
    const asItWas = (!wanted.preset && portable?.inMode(old?.mode)) || [];
    const args = inMode ? portable?.inMode(inMode) : read(asItWas).skipsPermissions ? [] : asItWas;
    const plan = { sessionId: id === old?.id ? undefined : id, resume: old?.id, fork: forked, args };
    // Claimed before anything is awaited, so that of two resumes at once the second forks.
    this.#starting.set(id, undefined);
    try {
      const spec = await this.spec({ ...asked, agent, cwd: given }, plan);
      if (asked.worktree) {
        const branch = asked.worktree === true ? `farhand/${id.slice(0, 8)}` : asked.worktree;
        spec.cwd = await this.#workplace.addWorktree(spec.cwd, branch);
      }
      if (forked) this.#core.briefings.forked(old.id, id);
      const terminalId = await this.#open({ ...asked, agent }, { ...spec, sessionId: id });
      this.#starting.set(id, terminalId);
      const { name, takesSessionId, adopt } = this.#program(agent);
      const watch = watchStart(this.#core, this.#terminals, { id, agent, name, terminalId, cwd: spec.cwd, adopt });
      // As a message the prompt waits out any dialog, and cannot be taken for an option or a subcommand.
      const prompt = (sessionId: string): void =>
        void (asked.prompt && messages.add(sessionId, { text: asked.prompt }, by));
      const idIsKnown = takesSessionId || !plan.sessionId;
      if (asked.prompt) messages.held.add(id);
      if (idIsKnown) prompt(id);
      watch.up
        .then(async (sessionId) => {
          this.#starting.delete(id);
          if (sessionId) await promptSettles(this.#core, sessionId);
          if (sessionId && !idIsKnown) prompt(sessionId);
        })
        .catch((error) => this.#core.log.error('A first prompt was not queued', error))
        .finally(() => messages.held.delete(id));
      return { id: await watch.shown, terminalId, cwd: spec.cwd, forked };
    } catch (error) {
      this.#starting.delete(id);
      throw error;
    }
  }

  async startAtDesk(wanted: NewSession & { cwd: string }, desk: AtDesk): Promise<string> {
    const agent = wanted.agent ?? this.#firstAgent();
    const { resumes } = this.#program(agent).read(desk.args);
    const asked = { ...this.#withProfile(wanted, resumes), agent };
    const spec = await this.spec(asked, {}, desk);
    if (resumes === undefined) return this.#open(asked, spec, desk);
    // Checked again and claimed with nothing awaited between, since the agent reports in only later.
    this.#refuseSecondWriter(agent, spec.cwd, resumes);
    const claim = resumes || spec.cwd;
    this.#starting.set(claim, undefined);
    const opening = this.#open(asked, spec, desk);
    void opening
      .then(async (terminalId) => {
        this.#starting.set(claim, terminalId);
        let ended = false;
        const end = (): boolean => (ended = true);
        this.#terminals.exited(terminalId).then(end, end);
        while (!ended && !this.#core.helms.inTerminal(terminalId)) await pause(50);
      })
      .catch(() => {})
      .finally(() => this.#starting.delete(claim));
    return opening;
  }

  /** Replaces a launched session's agent, in its terminal, with one on another profile. `lastLook` may refuse. */
  async relaunch(
    { id, agent, cwd, mode, contextUsed, title }: Session,
    profile: string,
    lastLook: () => Promise<void>,
  ): Promise<void> {
    const { helms } = this.#core;
    const [origin, helm] = [this.origin(id), helms.find(id)];
    if (!origin || this.#starting.has(id)) throw new FarhandError('conflict', 'This session is starting or ending.');
    const { terminalId, preset, args = [] } = origin;
    const { name, portable } = this.#program(agent);
    this.#starting.set(id, terminalId);
    try {
      // Before its first prompt there is no conversation to resume.
      const plan = title || contextUsed ? { resume: id } : { sessionId: id };
      const env = this.#deskEnvironments.get(terminalId) ?? (await this.#workplace.environment());
      const spec = await this.spec({ agent, cwd, preset, profile }, plan, {
        env,
        args: [...args, ...(portable?.inMode(mode) ?? [])],
      });
      await lastLook();
      await this.#terminals.replace(terminalId, { ...spec, sessionId: id });
      this.#origins.write([
        ...this.#origins.read().filter((other) => other.terminalId !== terminalId),
        { ...origin, profile, model: undefined },
      ]);
      await comesTrue(() => helms.find(id) !== helm, EXIT_NOTICED_MS);
      if (!helms.find(id)) await watchStart(this.#core, this.#terminals, { id, agent, name, terminalId, cwd }).shown;
    } finally {
      this.#starting.delete(id);
    }
  }

  /** What to run for a launch. */
  async spec(asked: NewSession & { cwd: string }, plan: Plan, desk?: AtDesk): Promise<TerminalSpec> {
    const agent = asked.agent ?? this.#firstAgent();
    const program = this.#program(agent);
    const cwd = this.#workplace.folder(asked.cwd);
    if (desk) this.#refuseSecondWriter(agent, cwd, program.read(desk.args).resumes);
    const preset = this.#preset(asked);
    const { profiles, settings } = this.#core;
    const profile = asked.profile ?? preset.profile ?? OWN_LOGIN;
    if (profile !== OWN_LOGIN && !program.portable)
      throw new FarhandError('invalid', `${program.name} cannot run on a profile.`);
    // A preset's model means nothing to another provider.
    const model = asked.model ?? (profile === (preset.profile ?? OWN_LOGIN) ? preset.model : undefined);
    const connection =
      profile === OWN_LOGIN
        ? undefined
        : await profiles.prepare(profile, program.models.includes(model ?? '') ? undefined : model);
    const [path, base] = await Promise.all([program.find(), desk?.env ?? this.#workplace.environment()]);
    if (!path)
      throw new FarhandError(
        'conflict',
        `${program.name} was not found on this computer. Install it, then run \`farhand start\` again.`,
      );
    const stale = (name: string): boolean =>
      OF_ANOTHER_TERMINAL.test(name) || [...this.#programs.values()].some(({ inherited }) => inherited.test(name));
    const own = {
      ...(profiles.next(profile) && program.portable?.retries(settings.current.fallback.retries)),
      ...Object.fromEntries(Object.entries(base).filter(([name]) => !stale(name))),
    };
    const more = [...(preset.args ?? []), ...(plan.args ?? []), ...(desk?.args ?? [])];
    const { env = own, args: connecting = [] } = (connection && program.portable?.connect(connection, own, more)) ?? {};
    const before = profiles.lastOf(plan.resume ?? program.read(more).resumes) ?? profile;
    const usual = before === profile ? undefined : program.portable?.usualModel(env);
    const args = program.args({
      ...preset,
      ...plan,
      model: model ?? connection?.model ?? usual,
      args: [...connecting, ...more],
    });
    return {
      kind: 'agent',
      title: `${program.name} in ${projectName(cwd)}`,
      cwd,
      command: [path, ...args],
      env,
      size: desk?.size,
    };
  }

  /** How a session was launched, if Farhand launched it. */
  origin(sessionId: string): Origin | undefined {
    const terminalId = this.#core.helms.find(sessionId)?.whereabouts?.FARHAND_TERMINAL;
    return terminalId ? this.#origins.read().findLast((origin) => origin.terminalId === terminalId) : undefined;
  }

  async end(sessionId: string): Promise<void> {
    const terminalId = this.#starting.get(sessionId);
    if (terminalId) await this.#terminals.kill(terminalId);
    else this.#core.helms.of(sessionId).end();
  }

  async #open({ agent, preset, profile, model }: NewSession, spec: TerminalSpec, desk?: AtDesk): Promise<string> {
    const earlier = this.#origins.read().slice(-KEPT_ORIGINS);
    const { id } = await this.#terminals.start(spec);
    const args = desk && this.#program(agent ?? '').portable?.lasting(desk.args);
    this.#origins.write([
      ...earlier,
      { terminalId: id, sessionId: spec.sessionId, agent, preset, profile, model, args },
    ]);
    if (desk) this.#deskEnvironments.set(id, desk.env).delete(earlier.at(-KEPT_ORIGINS)?.terminalId ?? '');
    return id;
  }

  /** A conversation that ran on a profile stays there, unless another is asked for. */
  #withProfile<Asked extends NewSession>(asked: Asked, resumed?: string): Asked {
    return { ...asked, profile: asked.profile ?? this.#preset(asked).profile ?? this.#core.profiles.lastOf(resumed) };
  }

  /** A conversation keeps the preset that it was launched with. One that skips permissions must be asked for again. */
  #asBefore(asked: NewSession, id: string | undefined): NewSession {
    if (!id || asked.preset) return asked;
    const { preset } = this.origin(id) ?? this.#origins.read().findLast(({ sessionId }) => sessionId === id) ?? {};
    const kept = Object.entries(this.#core.settings.current.presets).find(([name]) => name === preset)?.[1];
    return kept && !this.#skipsPermissions(kept) ? { ...asked, preset, profile: asked.profile ?? OWN_LOGIN } : asked;
  }

  /** With no id in `resumes`, the agent may choose any conversation of its folder. */
  #refuseSecondWriter(agent: string, cwd: string, resumes: string | undefined): void {
    if (resumes === undefined) return;
    const here = this.#core.store.state.sessions.filter((other) => other.agent === agent && other.cwd === cwd);
    const running = (resumes ? [resumes] : [cwd, ...here.map(({ id }) => id)]).find((id) => this.#isRunning(id));
    if (!running) return;
    const terminalId = this.origin(running)?.terminalId ?? this.#starting.get(running);
    const advice = [
      resumes
        ? 'That session is running.'
        : 'A session is running in this folder, and this could open it a second time.',
      terminalId && `\`farhand attach ${terminalId}\` returns to it.`,
      'For a copy, fork it (in Claude Code, add --fork-session).',
      !resumes && 'To resume another, give its id.',
    ];
    throw new FarhandError('conflict', advice.filter(Boolean).join(' '));
  }

  #isRunning(id: string): boolean {
    return this.#starting.has(id) || (this.#core.sessions.get(id)?.status ?? 'ended') !== 'ended';
  }

  #skipsPermissions({ mode, args = [] }: Preset): boolean {
    return mode === 'bypass' || [...this.#programs.values()].some((program) => program.read(args).skipsPermissions);
  }

  #preset({ preset = 'default' }: NewSession): Preset {
    const { presets } = this.#core.settings.current;
    const found = Object.hasOwn(presets, preset) ? presets[preset] : undefined;
    if (!found)
      throw new FarhandError(
        'invalid',
        `There is no preset named ${preset}. There are: ${Object.keys(presets).join(', ')}.`,
      );
    return found;
  }

  #firstAgent(): string {
    return [...this.#programs.keys()][0] ?? '';
  }

  #program(agent: string): Program {
    const program = this.#programs.get(agent);
    if (!program)
      throw new FarhandError(
        'invalid',
        `There is no agent named ${agent}. There are: ${[...this.#programs.keys()].join(', ')}.`,
      );
    return program;
  }
}
