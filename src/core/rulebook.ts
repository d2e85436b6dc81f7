import type { RuleEdit, RuleFile, RulesView } from '../protocol/rules.ts';

/** An agent's permission rules. `folder` is where a session started; without it there is only the user scope. */
export interface Rulebook extends Pick<RulesView, 'guards' | 'examples'> {
  read(folder?: string): Promise<RuleFile[]>;
  /** Throws for an edit that is not valid, and returns what a person should know before making it. */
  check(edit: RuleEdit): string[];
  /** Resolves to the path of the file, if it changed. */
  apply(edit: RuleEdit, folder?: string): Promise<string | undefined>;
  /** Whether `rule` matches everything that `other` does. */
  covers(rule: string, other: string): boolean;
}
