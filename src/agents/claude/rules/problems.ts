import type { RuleEntry, RuleList } from '../../../protocol/rules.ts';
import { splitInvisible } from '../../../protocol/visible-text.ts';
import { isShell, parseRule } from './syntax.ts';

const LONGEST_RULE = 2000;

const WITH_PATTERN = ['Bash', 'PowerShell', 'Monitor', 'Read', 'Edit', 'WebFetch', 'Agent', 'Task', 'Skill'];
/** Claude Code warns at every start of an ask or deny rule for a tool that it does not know. */
export const TOOLS = [
  ...WITH_PATTERN,
  ...'Write NotebookEdit Glob Grep LSP WebSearch TodoWrite AskUserQuestion EnterPlanMode ExitPlanMode'.split(' '),
  ...'EnterWorktree ExitWorktree CronCreate CronDelete CronList SendMessage TaskStop ToolSearch'.split(' '),
];
const PATHS_GO_TO: Record<string, string> = { Write: 'Edit', NotebookEdit: 'Edit', Glob: 'Read', Grep: 'Read' };
/** `Bash(command:ls)` is read as a rule about that input field, and never matches. */
const INPUT_FIELD = /^\s*(command|file_path|path|url)\s*:/;

function commandProblem(pattern: string, list: RuleList): string | undefined {
  const head = pattern.replace(/:\*$/, '');
  if (head.trim() === '') return 'Put a command before `:*`.';
  if (head.includes(':*')) return '`:*` only works at the very end. Use `*` by itself.';
  if (head !== pattern && head.includes('*')) return '`*` and `:*` do not mix. Use `*` for both.';
  const [, ...words] = head.trim().split(/\s+/);
  const wild = words.findIndex((word) => word.includes('*'));
  if (list === 'allow' && wild >= 0 && wild < words.length - 1 && words.slice(0, wild).every((word) => word[0] === '-'))
    return 'A `*` this early would also allow any option put in its place. Name the subcommand first.';
}

function pathProblem(pattern: string): string | undefined {
  if (pattern.includes(':*')) return '`:*` is for commands. For files, use `*` or `**`.';
  const atEdge = pattern.startsWith('*') || pattern.endsWith('*') || /\*[*.]|\/\*/.test(pattern);
  if (pattern.includes('*') && !atEdge) return 'Put `*` at the edge of a name, as in `src/*` or `*.ts`.';
}

function patternProblem(tool: string, pattern: string, list: RuleList): string | undefined {
  if (pattern.trim() === '') return `The brackets are empty. For every use, write \`${tool}\` alone.`;
  const bare = `(${pattern})`.replace(/\\./g, '_');
  if (bare.split('(').length !== bare.split(')').length || !bare.endsWith(')') || bare.includes('()'))
    return 'A bracket is unmatched or empty. Write one that belongs to the pattern as `\\(` or `\\)`.';
  if (PATHS_GO_TO[tool]) return `Paths are only checked in ${PATHS_GO_TO[tool]} rules, which cover ${tool} too.`;
  if (!WITH_PATTERN.includes(tool)) return `\`${tool}\` takes no pattern. Leave out the brackets.`;
  if (INPUT_FIELD.test(pattern)) return 'Write the command or path by itself, without a field name.';
  if (isShell(tool) || tool === 'Monitor') return commandProblem(pattern, list);
  if (tool === 'Read' || tool === 'Edit') return pathProblem(pattern);
  if (tool === 'WebFetch' && !/^domain:[^\s/:]+$/.test(pattern))
    return 'Name a host, as in `WebFetch(domain:example.com)`.';
}

/** Why some supported Claude Code would warn of this rule, skip it or skip its whole file. */
export function ruleProblem({ list, rule }: RuleEntry): string | undefined {
  if (rule.length > LONGEST_RULE) return `A rule can have at most ${LONGEST_RULE} characters.`;
  if (/[\t\n]/.test(rule) || splitInvisible(rule).length > 1) return 'It holds a line break or an invisible character.';
  const parsed = parseRule(rule);
  if (!parsed) return 'Write a tool’s name, alone or with a pattern in brackets, as in `Bash(npm test *)`.';
  const { tool, pattern } = parsed;
  if (tool.startsWith('mcp__')) {
    const [, server = '', ...name] = tool.split('__');
    if (!server || (list === 'allow' && server.includes('*')) || name[0] === '')
      return 'Name the server, as in `mcp__github` or `mcp__github__get_issue`.';
  } else if (!TOOLS.includes(tool)) {
    const meant = TOOLS.find((known) => known.toLowerCase() === tool.toLowerCase());
    return meant ? `Write \`${meant}\`, with its capitals.` : `Farhand knows no tool called \`${tool}\`.`;
  }
  return pattern === undefined ? undefined : patternProblem(tool, pattern, list);
}
