import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { later } from './clean-up.js';
import { codexFolder } from './programs.js';
import { deskTerminal } from './real-claude.js';
import { sandbox } from './sandbox.js';
import { scriptedResponses } from './scripted-responses.js';
import { until } from './until.js';

export const EMPTY_PROMPT = 'Ask Codex to do anything';
export const DIALOG = 'Would you like to';

/** Codex's own way of starting its server copies 400 MB and starts an updater, so that is off too. */
const config = (url, cwd) => `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
tui.show_tooltips = false
tui.animations = false

[features]
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
apps = false
plugins = false
remote_plugin = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
env_key = "OPENAI_DUMMY_KEY"
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(cwd)}]
trust_level = "trusted"
`;

/** A sandbox with Codex installed. It fetches announcements whatever its config says, so its model is also its proxy, which tunnels nothing. */
export async function codexSandbox({ subagent, toml = '', name } = {}) {
  const model = await scriptedResponses([], subagent);
  const proxy = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  const box = await sandbox({ name, env: { OPENAI_DUMMY_KEY: 'dummy', ...proxy } });
  const home = join(box.home, 'codex-home');
  Object.assign(box.env, { CODEX_HOME: home, PATH: `${await codexFolder()}:${box.env.PATH}` });
  box.write(join(home, 'config.toml'), config(model.url, box.cwd) + toml);
  return Object.assign(box, { model, codexHome: home, hooksPath: join(home, 'hooks.json') });
}

/** The real Codex at a desk. With `trust`, the person there accepts the new hooks. */
export async function realCodex(box, { args = [], trust = true, env } = {}) {
  const desk = deskTerminal(box, ['env', 'codex', ...args], env);
  if (trust) {
    await desk.shows('Hooks need review');
    await until(() => {
      desk.press('2');
      return until(() => !desk.screen().includes('› 1. Review'), 'the choice', 1500).catch(() => false);
    });
    await until(() => desk.screen().includes(EMPTY_PROMPT) || void desk.press('Enter'));
  }
  await desk.shows(EMPTY_PROMPT);
  return desk;
}

/** The background server that terminals share. `env` is that of the terminal which would have started it. */
export async function sharedServer(box, env) {
  const options = { cwd: box.cwd, env: { ...box.env, ...env }, stdio: 'ignore', detached: true };
  const server = spawn('codex', ['app-server', '--listen', 'unix://'], options);
  const kill = () => server.signalCode ?? process.kill(-server.pid, 'SIGKILL');
  later(kill);
  await until(() => existsSync(join(box.codexHome, 'app-server-control/app-server-control.sock')));
  return { kill };
}
