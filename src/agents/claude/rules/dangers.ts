import { covers, isShell, parseRule, wildcardOf } from './syntax.ts';

const guard = (title: string, patterns: string): { title: string; rules: string[] } => ({
  title,
  rules: patterns.split(', ').map((pattern) => `Bash(${pattern})`),
});

export const GUARDS = [
  guard('Push', 'git push *, git -C * push*, git -c * push*, docker push *'),
  guard('Deploy', '* deploy, * deploy *, * run deploy*, */deploy.sh*, npm publish *, vercel *--prod*'),
  guard('Change infrastructure', 'terraform apply *, terraform destroy *, kubectl apply *, kubectl delete *'),
  guard('Delete recursively', 'rm -r*, rm -R*, rm -fr*, rm -fR*, rm * -r*, rm * -R*, rm --recursive *, git clean *'),
];

/** Programs, and subcommands, that run whatever follows them. */
const RUNS_ANYTHING = new RegExp(
  `^(\\S*/)?(${[
    '(ba|z|da|fi)?sh|pwsh|powershell|cmd|iex|eval|exec|env|sudo|xargs|ssh|timeout|nohup|find|awk',
    'python[\\d.]*|node|deno|bun|tsx|perl|ruby|php|npx|bunx|uvx|git|npm|pnpm|yarn|uv|docker',
    '(npm|pnpm|yarn|bun|deno|uv|poetry|docker|bundle) (run|exec|dlx)',
  ].join('|')})( -\\S*)* ?\\*$`,
);

/** What an allow rule gives away, when that is more than it may seem. */
export function allowWarning(rule: string): string | undefined {
  const parsed = parseRule(rule);
  if (!parsed) return undefined;
  const { tool } = parsed;
  const pattern = wildcardOf(parsed).trim();
  const lets = (what: string): string => `${rule} lets the agent ${what} without asking.`;
  if (isShell(tool) || tool === 'Monitor') {
    if (/^\S*\*/.test(pattern) || RUNS_ANYTHING.test(pattern)) return lets('run almost any command');
    const guarded = GUARDS.some(({ rules }) => rules.some((each) => covers(each, rule) || covers(rule, each)));
    return guarded || /^(sudo|rm)\b/.test(pattern) ? lets('do things that cannot be undone') : undefined;
  }
  const everywhere = /^(\*|(\/\/|~\/)[*/]*)$/.test(pattern);
  if (everywhere && ['Edit', 'Write', 'NotebookEdit'].includes(tool)) return lets('change files outside the project');
  if (everywhere && ['Read', 'Grep'].includes(tool)) return lets('read your files, keys and passwords included,');
  if (tool === 'WebFetch' && /^(domain:)?\*$/.test(pattern)) return lets('send what it has read to any website');
  return /^mcp__((?!__).)+(__\*)?$/.test(tool) ? lets('use every tool of that server') : undefined;
}
