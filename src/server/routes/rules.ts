import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import type { Habits } from '../../core/habits.ts';
import type { Rulebook } from '../../core/rulebook.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { RuleEdit, type RulesView } from '../../protocol/rules.ts';
import { type Route, route } from '../route.ts';

const MOST_SUGGESTIONS = 5;

/** A project is named by one of its sessions, so no caller ever supplies a path. */
const query = z.object({ session: z.string().optional() });

export function ruleRoutes({ sessions, record }: Core, open: () => Promise<Rulebook>, habits: Habits): Route[] {
  async function folderOf(id?: string): Promise<string | undefined> {
    if (id === undefined) return undefined;
    const { cwd, capabilities } = await sessions.find(id);
    if (capabilities.includes('rules')) return cwd;
    throw new FarhandError('invalid', 'Farhand cannot edit the rules of this session’s agent.');
  }

  async function view(folder?: string): Promise<RulesView> {
    const { read, covers, guards, examples } = await open();
    const files = await read(folder);
    const saved = files.flatMap(({ rules }) => rules).filter(({ problem }) => !problem);
    const isSettled = (wanted: string): boolean =>
      saved.some(({ list, rule }) => covers(rule, wanted) || (list !== 'allow' && covers(wanted, rule)));
    const suggestions = (folder ? habits.suggestions(folder) : []).filter(({ rule }) => !isSettled(rule));
    return { files, guards, examples, suggestions: suggestions.slice(0, MOST_SUGGESTIONS) };
  }

  return [
    route({
      method: 'GET',
      url: '/api/rules',
      role: 'control',
      summary: 'The user’s permission rules, and with a session those of its project and suggestions for more',
      query,
      handle: async ({ query }) => view(await folderOf(query.session)),
    }),
    route({
      method: 'PATCH',
      url: '/api/rules',
      role: 'control',
      summary: 'Add and remove rules or set the default mode; a risky change gives 409 until it is confirmed',
      query,
      body: RuleEdit,
      async handle({ query, body, caller }) {
        const [book, folder] = await Promise.all([open(), folderOf(query.session)]);
        const warnings = book.check(body);
        if (warnings.length > 0 && !body.confirmed) throw new FarhandError('conflict', warnings.join(' '));
        const path = await book.apply(body, folder);
        // One entry each, since a long entry is cut.
        const note = (action: string, what: string): void => {
          if (path) record(caller, action, { sessionId: query.session, detail: `${what} in ${path}` });
        };
        for (const { list, rule } of body.remove) note('rules.remove', `${list} ${rule}`);
        for (const { list, rule } of body.add) note('rules.add', `${list} ${rule}`);
        if (body.mode !== undefined) note('rules.mode', body.mode ?? 'not set');
        return view(folder);
      },
    }),
    route({
      method: 'DELETE',
      url: '/api/rules/suggestions/:id',
      role: 'control',
      summary: 'Never suggest this rule again for its project',
      handle({ params, caller }) {
        const detail = habits.dismiss(params.id);
        if (detail) record(caller, 'rules.dismiss', { detail });
      },
    }),
  ];
}
