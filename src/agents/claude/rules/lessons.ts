import * as z from 'zod';
import type { Lessons } from '../../../core/habits.ts';
import { maskSecrets } from '../../../core/mask.ts';
import type { Request } from '../../../protocol/requests.ts';
import { allowWarning } from './dangers.ts';
import { ruleProblem } from './problems.ts';
import { isShell, parseRule, printRule, wildcardOf } from './syntax.ts';

const LONGEST_COMMAND = 300;
const MOST_DENIED_PARTS = 8;

const Offer = z.object({
  type: z.literal('addRules'),
  behavior: z.literal('allow'),
  rules: z.array(z.object({ toolName: z.string(), ruleContent: z.string().optional() })),
});

/** The allow rules among a prompt's suggestions, as a settings file spells them. */
export function offeredRules(suggestions: unknown[]): string[] {
  const rules = suggestions.flatMap((each) => Offer.safeParse(each).data?.rules ?? []);
  return rules
    .map(({ toolName, ruleContent }) => printRule(toolName, ruleContent?.replace(/:\*$/, ' *')))
    .filter((rule) => rule.length <= LONGEST_COMMAND && maskSecrets(rule) === rule);
}

/** One command, one subcommand with any arguments, one host or one MCP tool. */
function isNarrow(rule: string): boolean {
  const parsed = parseRule(rule);
  if (!parsed || ruleProblem({ list: 'allow', rule }) || allowWarning(rule)) return false;
  if (isShell(parsed.tool)) return /^([^*]+|[^\s*]+ \w[^*]* \*)$/.test(wildcardOf(parsed));
  return (parsed.tool === 'WebFetch' || parsed.tool.startsWith('mcp__')) && !rule.includes('*');
}

const commandOf = ({ parts }: Request): string => parts.find((part) => part.type === 'command')?.text.trim() ?? '';

export const claudeLessons: Lessons = {
  allowed(request) {
    const { tool = '', risks, offeredRules: offered = [] } = request;
    const command = commandOf(request);
    // Where Claude Code offers no rule, none would have spared the prompt.
    if (offered.length === 0 || risks.length > 0) return [];
    if (command.length > LONGEST_COMMAND || maskSecrets(command) !== command) return [];
    const narrow = offered.filter(isNarrow);
    const isPlain = isShell(tool) && /^[\w@%+=:,./ -]+$/.test(command);
    return narrow.length > 0 || !isPlain ? narrow : [printRule(tool, command)].filter(isNarrow);
  },
  denied(request) {
    const { tool = '', offeredRules: offered = [] } = request;
    if (!isShell(tool)) return [...offered, tool];
    const parts = maskSecrets(commandOf(request).slice(0, 8192)).split(/[;&|\n]+/, MOST_DENIED_PARTS);
    const patterns = parts.flatMap((part) => {
      const words = part.trim().split(/\s+/);
      return [part.trim(), ...[2, 3].map((count) => `${words.slice(0, count).join(' ')} *`)];
    });
    return [...offered, ...patterns.map((pattern) => printRule(tool, pattern))];
  },
};
