import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type FoundProgram, findProgram } from '../../system/find-program.ts';
import type { HookFile } from '../../system/guest-hooks.ts';
import { anyShellHookCommand, type GuestHook } from '../../system/hook-merge.ts';
import type { Paths } from '../../system/paths.ts';

const DAY = { timeout: 86_400 } as const;
const ASYNC = { timeout: 60, async: true } as const;

/**
 * Codex has the user trust each entry by its hash, so any change here makes every user review it again.
 * It warns at each start of a SessionEnd hook that is async or has more than 3 seconds.
 */
const HOOKS: { event: string; words: string; matcher?: string; options: object }[] = [
  { event: 'PermissionRequest', words: 'ask', options: { ...DAY, statusMessage: 'Farhand is asking your phone' } },
  { event: 'PreToolUse', words: 'ask steering', matcher: '^(Bash|apply_patch|mcp__.*)$', options: DAY },
  // Only this event names the folder that a patch's paths start from.
  { event: 'PreToolUse', words: 'tell', matcher: '^apply_patch$', options: ASYNC },
  { event: 'Stop', words: 'ask relaying', options: DAY },
  { event: 'UserPromptSubmit', words: 'tell', options: ASYNC },
  { event: 'SubagentStart', words: 'tell', options: ASYNC },
  { event: 'SubagentStop', words: 'tell', options: ASYNC },
  { event: 'SessionEnd', words: 'tell', options: { timeout: 2 } },
];

export const codexHome = (): string => resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));

export const findCodex = (): Promise<FoundProgram | undefined> =>
  findProgram({
    command: 'codex',
    npmPackage: '@openai/codex',
    versionInPath: /(?:releases|Caskroom\/codex)\/(\d+\.\d+\.\d+)/,
    usualFolders: ['.local/bin'],
  });

export const hookFile = (paths: Paths): HookFile => ({
  agent: 'codex',
  settings: join(codexHome(), 'hooks.json'),
  paths,
});

export const wantedHooks = ({ hookScript }: Paths): GuestHook[] =>
  HOOKS.map(({ event, words, matcher, options }) => ({
    event,
    matcher,
    hook: { type: 'command', command: anyShellHookCommand(hookScript, ['codex', words]), ...options },
  }));
