import * as z from 'zod';
import type { Rulebook } from '../../../core/rulebook.ts';
import { FarhandError } from '../../../protocol/errors.ts';
import { type RuleEdit, type RuleFile, RuleList, type RuleScope } from '../../../protocol/rules.ts';
import { validate } from '../../../protocol/validate.ts';
import { oneLine } from '../../../protocol/visible-text.ts';
import { editGuestJson, type JsonObject, readGuestJson } from '../../../system/guest-file.ts';
import type { JsonEdit } from '../../../system/json-edit.ts';
import { allowWarning, GUARDS } from './dangers.ts';
import { keepOutOfGit, type Place, placesFor, refuseLinks } from './places.ts';
import { ruleProblem } from './problems.ts';
import { covers } from './syntax.ts';

const MOST_RULES = 5000;

const MODES = [
  { id: 'default', label: 'Ask first', description: 'Asks before edits and commands.' },
  { id: 'acceptEdits', label: 'Accept edits', description: 'Changes project files freely, and asks for the rest.' },
  { id: 'plan', label: 'Plan', description: 'Only reads, until you approve a plan.' },
  { id: 'dontAsk', label: 'Don’t ask', description: 'Refuses whatever no rule allows.' },
  { id: 'auto', label: 'Auto', description: 'Acts unless Claude Code’s own check objects.' },
  { id: 'bypassPermissions', label: 'Bypass permissions', description: 'Only ask and deny rules stop it.' },
];
/** Newer versions ignore these modes in a project's files, and each takes the person out of most decisions. */
const UNATTENDED = new Map([
  ['auto', 'In auto mode, new sessions in every project act on their own, and few actions reach you.'],
  [
    'bypassPermissions',
    'In bypass mode, new sessions in every project can run any command and change any file without asking. Only ask and deny rules still apply.',
  ],
]);
const modesIn = (scope: RuleScope): RuleFile['modes'] =>
  MODES.filter(({ id }) => scope === 'user' || !UNATTENDED.has(id));

const List = z.array(z.string()).max(MOST_RULES).default([]);
const Permissions = z.object({ defaultMode: z.string().optional(), allow: List, ask: List, deny: List });
const Settings = z.object({ permissions: Permissions.prefault({}) });
const permissionsIn = (path: string, value: JsonObject): z.infer<typeof Permissions> =>
  validate(Settings, value, path).permissions;

function readFile(place: Place): RuleFile {
  const { scope, path } = place;
  const file = { scope, path, modes: modesIn(scope) };
  try {
    refuseLinks(place);
    const permissions = permissionsIn(path, readGuestJson(path));
    const entries = RuleList.options.flatMap((list) => [...new Set(permissions[list])].map((rule) => ({ list, rule })));
    const rules = entries.map((entry) => ({ ...entry, problem: ruleProblem(entry) }));
    return { ...file, mode: permissions.defaultMode, rules };
  } catch (error) {
    if (error instanceof FarhandError) return { ...file, problem: error.message, rules: [] };
    throw error;
  }
}

function check({ scope, add, remove, mode }: RuleEdit): string[] {
  for (const entry of add) {
    const problem = ruleProblem(entry);
    if (problem) throw new FarhandError('invalid', `“${oneLine(entry.rule, 60)}” was not added. ${problem}`);
  }
  const modes = modesIn(scope).map(({ id }) => id);
  if (typeof mode === 'string' && !modes.includes(mode))
    throw new FarhandError('invalid', `In the ${scope} scope, the mode must be one of ${modes.join(', ')}.`);
  return [
    UNATTENDED.get(mode ?? ''),
    ...add.map(({ list, rule }) => list === 'allow' && allowWarning(rule)),
    ...remove.map(
      ({ list, rule }) => list !== 'allow' && `Without ${oneLine(rule)}, the agent may do this without asking.`,
    ),
  ].flatMap((warning) => warning || []);
}

function jsonEdits(permissions: z.infer<typeof Permissions>, { add, remove, mode }: RuleEdit): JsonEdit[] {
  const edits = RuleList.options.flatMap((list) => {
    const named = (entries: RuleEdit['add']): Set<string> =>
      new Set(entries.flatMap((entry) => (entry.list === list ? entry.rule : [])));
    const [saved, leaving] = [permissions[list], named(remove)];
    const gone = saved.flatMap((rule, index) => (leaving.has(rule) ? index : [])).reverse();
    const fresh = [...named(add)].filter((rule) => leaving.has(rule) || !saved.includes(rule));
    if (saved.length - gone.length + fresh.length > MOST_RULES)
      throw new FarhandError('too-large', `A list can hold at most ${MOST_RULES} rules.`);
    return [
      ...gone.map((index) => ({ path: ['permissions', list, index], value: undefined })),
      ...fresh.map((value) => ({ path: ['permissions', list, -1], value })),
    ];
  });
  return mode === undefined ? edits : [...edits, { path: ['permissions', 'defaultMode'], value: mode ?? undefined }];
}

/** The rules in Claude Code's settings files. `home` is its own folder. */
export const claudeRulebook = (home: string, backups: string): Rulebook => ({
  guards: GUARDS,
  examples: ['Bash(npm test *)', 'Edit(src/**)', 'Read(.env)', 'WebFetch(domain:example.com)'],
  covers,
  check,
  read: async (folder) => (await placesFor(home, folder)).map(readFile),
  async apply(edit, folder) {
    const place = (await placesFor(home, folder)).find(({ scope }) => scope === edit.scope);
    if (!place) throw new FarhandError('invalid', `Name a session whose project has a ${edit.scope} scope.`);
    refuseLinks(place);
    if (edit.add.length > 0 || edit.mode) await keepOutOfGit(place, backups);
    const changed = await editGuestJson(place.path, backups, (value) => {
      // Again, since a link may have appeared during the wait for the lock.
      refuseLinks(place);
      return jsonEdits(permissionsIn(place.path, value), edit);
    });
    return changed ? place.path : undefined;
  },
});
