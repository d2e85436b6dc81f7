import { existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { dial, Stuck } from '../../hooks/private-socket.ts';
import { type Launch, RUN } from '../../hooks/run-folder.ts';
import { writePrivate } from './files.ts';

/** What a restarted daemon needs in order to find the same folders and programs. Nothing here is a secret. */
const KEPT = new RegExp(
  '^(HOME|USER|LOGNAME|PATH|SHELL|LANG|LC_\\w+|TZ|TMPDIR|TMUX_TMPDIR|XDG_\\w+|DBUS_SESSION_BUS_ADDRESS|NODE_EXTRA_CA_CERTS|' +
    'CLAUDE_CONFIG_DIR|CODEX_HOME|FARHAND_(HOST|PORT)|USERPROFILE|(LOCAL)?APPDATA|SYSTEMROOT|COMSPEC|PATHEXT|TE?MP|' +
    'PROGRAM(DATA|FILES|FILES\\(X86\\)|W6432)|PSMODULEPATH|OS|PROCESSOR_ARCHITECTURE)$',
  'i',
);

export function lastingEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => KEPT.test(name))) as Record<string, string>;
}

/** Which provider and account launched agents and tunnels use. Losing these in a restart could send code elsewhere. */
export function providerEnvironment(env: NodeJS.ProcessEnv): Record<string, string> {
  const provider =
    /^(ANTHROPIC|CLAUDE_CODE|OPENAI|CODEX|DISABLE|NGROK)_|_PROXY$|^(AWS_PROFILE|(AWS|CLOUD_ML)_REGION)$/i;
  return Object.fromEntries(Object.entries(env).filter(([name]) => provider.test(name))) as Record<string, string>;
}

export function writeLaunch(run: string, launch: Launch): void {
  const [path, text] = [join(run, RUN.launch), JSON.stringify(launch)];
  try {
    writePrivate(path, text);
  } catch (error) {
    if (!existsSync(path)) throw error;
    // A full disk has no room for a copy, but a crashed daemon's record can be written over.
    writeFileSync(path, text.padEnd(statSync(path).size), { flag: 'r+' });
  }
  rmSync(join(run, RUN.reviving), { force: true });
}

/** Without the record, hooks do nothing and nothing restarts the daemon. */
export function removeLaunch(run: string): void {
  rmSync(join(run, RUN.launch), { force: true });
}

/** Keeps held hooks from restarting the old daemon while a new one is on its way. */
export function holdOffRevival(run: string): void {
  writeFileSync(join(run, RUN.reviving), '');
}

export async function daemonAnswers(run: string, launch: Launch | undefined): Promise<boolean> {
  if (!launch) return false;
  return dial(run, launch).then(
    (socket) => socket.destroy().destroyed,
    (error) => error instanceof Stuck,
  );
}
