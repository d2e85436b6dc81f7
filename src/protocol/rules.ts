import * as z from 'zod';

export const RuleList = z.enum(['deny', 'ask', 'allow']);
export type RuleList = z.infer<typeof RuleList>;

/** `repository` is the main checkout's private file, for a session in a sub-folder or a worktree. */
export const RuleScope = z.enum(['local', 'repository', 'project', 'user']);
export type RuleScope = z.infer<typeof RuleScope>;

const Entry = z.strictObject({ list: RuleList, rule: z.string().max(100_000) });
export type RuleEntry = z.infer<typeof Entry>;

/** Names what changes and not the lists that result, so that edits made at the same time all survive. */
export const RuleEdit = z.strictObject({
  scope: RuleScope,
  add: z.array(Entry).max(100).default([]),
  remove: z.array(Entry).max(100).default([]),
  /** Null takes the default mode out of this file. */
  mode: z.string().max(100).nullable().optional(),
  /** Needed for a change that carries a warning. */
  confirmed: z.boolean().optional(),
});
export type RuleEdit = z.infer<typeof RuleEdit>;

export interface RuleFile {
  scope: RuleScope;
  path: string;
  /** Why it cannot be shown or changed. */
  problem?: string;
  mode?: string;
  /** The modes that count in this file. */
  modes: { id: string; label: string; description: string }[];
  rules: (RuleEntry & { problem?: string })[];
}

export interface RuleSuggestion {
  id: string;
  rule: string;
  approvals: number;
}

/** Rules are in the agent's own syntax, which clients show and never parse. */
export interface RulesView {
  files: RuleFile[];
  /** Ready-made ask rules for dangerous actions. */
  guards: { title: string; rules: string[] }[];
  examples: string[];
  suggestions: RuleSuggestion[];
}
