import * as z from 'zod';
import type { Suggestion } from '../../protocol/requests.ts';
import { oneLine } from '../../protocol/visible-text.ts';
import { mcpName } from '../tool-summary.ts';

const destination = z.enum(['session', 'cliArg', 'localSettings', 'projectSettings', 'userSettings']);
const Rule = z.strictObject({ toolName: z.string(), ruleContent: z.string().optional() });
const Mode = z.enum(['default', 'acceptEdits', 'auto']);

/** The only updates that are offered: those whose whole effect can be put into words. */
const Update = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('addRules'),
    behavior: z.literal('allow'),
    rules: z.array(Rule).min(1),
    destination,
  }),
  z.strictObject({ type: z.literal('addDirectories'), directories: z.array(z.string()).min(1), destination }),
  z.strictObject({ type: z.literal('setMode'), mode: Mode, destination }),
]);
type Update = z.infer<typeof Update>;

/** A suggestion, with the updates that carry it out. They never leave the daemon. */
export interface Choice extends Suggestion {
  updates: Update[];
}

const SCOPES: Record<Update['destination'], string> = {
  session: 'until this session ends',
  cliArg: 'until this session ends',
  localSettings: 'from now on in this project (saved in .claude/settings.local.json)',
  projectSettings: 'from now on, for everyone on this project (saved in .claude/settings.json)',
  userSettings: 'from now on in all your projects (saved in your user settings)',
};

const MODES: Record<z.infer<typeof Mode>, [label: string, grant: string]> = {
  default: ['ask before edits', 'Ask before each edit and command'],
  acceptEdits: [
    'accept all edits',
    'Edit files and run file commands (such as mkdir, mv and rm) in the working folders without asking',
  ],
  auto: ['use auto mode', 'Act without asking, unless Claude Code’s own check objects'],
};

function ruleSubject({ toolName, ruleContent }: z.infer<typeof Rule>): string {
  const mcp = mcpName(toolName);
  if (!ruleContent || ruleContent === '*') {
    return mcp ? `${mcp.tool} from ${mcp.server} with any arguments` : `every use of ${toolName}`;
  }
  if (toolName === 'Bash' || toolName === 'PowerShell') {
    const prefix = /^([^*]+)[ :]\*$/.exec(ruleContent)?.[1];
    if (prefix) return `commands starting with “${prefix}”`;
    return ruleContent.includes('*') ? `commands matching “${ruleContent}”` : `the command “${ruleContent}”`;
  }
  if (toolName === 'WebFetch' && ruleContent.startsWith('domain:')) return `fetching from ${ruleContent.slice(7)}`;
  if ((toolName === 'Read' || toolName === 'Edit') && ruleContent.endsWith('/**')) {
    const folder = ruleContent.slice(0, -2).replace(/^\/\//, '/');
    return `${toolName.toLowerCase()}ing everything in ${folder}`;
  }
  return `${toolName}(${ruleContent})`;
}

function subjects(update: Update): string[] {
  if (update.type === 'addRules') return update.rules.map(ruleSubject);
  return update.type === 'addDirectories' ? update.directories.map((folder) => `access to ${folder}`) : [];
}

function choice(label: string, updates: Update[]): Choice {
  const grants = updates.flatMap((update) => {
    const what = update.type === 'setMode' ? [MODES[update.mode][1]] : subjects(update).map((each) => `Allow ${each}`);
    return what.map((each) => `${each}, ${SCOPES[update.destination]}`);
  });
  return { label, grants, updates };
}

const isLasting = (update: Update): boolean => update.destination.endsWith('Settings');

/**
 * The "always" choices for a tool call. A mode is never slipped in with a rule: it gets a button of its own.
 * Folders go with both, since neither applies outside the working folders.
 */
export function alwaysChoices(offered: unknown[], cwd: string): Choice[] {
  const updates = offered.flatMap((each) => Update.safeParse(each).data ?? []);
  const modes = updates.filter((update) => update.type === 'setMode');
  const standing = updates.filter((update) => update.type !== 'setMode');
  const folders = standing.filter((update) => update.type === 'addDirectories');
  const newFolder = folders.some(({ directories }) => directories.some((folder) => folder !== cwd));
  const choices = modes.map((update) => {
    const reach = newFolder ? 'add the folder, ' : '';
    const label = `Allow, ${reach}and ${MODES[update.mode][0]} ${isLasting(update) ? 'from now on' : 'this session'}`;
    return choice(label, [...folders, update]);
  });
  // Offered beside a mode, a folder alone does not stop the asking.
  if (standing.length > (modes.length ? folders.length : 0)) {
    const [first = '', ...more] = standing.flatMap(subjects);
    const what = oneLine(first, 70) + (more.length ? ` and ${more.length} more` : '');
    choices.unshift(choice(standing.some(isLasting) ? `Always allow ${what}` : `Allow ${what} this session`, standing));
  }
  return choices;
}

/** The modes that can follow a plan. The first is the most careful. */
export const PLAN_CHOICES: Choice[] = Mode.options.map((mode) =>
  choice(`Approve, and ${MODES[mode][0]}`, [{ type: 'setMode', mode, destination: 'session' }]),
);
