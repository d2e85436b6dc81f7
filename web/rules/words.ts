import type { RuleList, RuleScope } from '../../src/protocol/rules.ts';

export const SCOPE_WORDS: Record<RuleScope, { name: string; reach: string }> = {
  local: { name: 'Local', reach: 'For you alone, in this project' },
  repository: { name: 'Repo', reach: 'For you alone, in every folder and worktree of this repository' },
  project: { name: 'Project', reach: 'For everyone who works on this project' },
  user: { name: 'User', reach: 'For you, in all your projects' },
};

/** In the order in which they win. */
export const LIST_WORDS: { list: RuleList; label: string; description: string }[] = [
  { list: 'deny', label: 'Deny', description: 'Always refused' },
  { list: 'ask', label: 'Ask', description: 'You decide each time' },
  { list: 'allow', label: 'Allow', description: 'Runs without asking' },
];
