import fc from 'fast-check';
import { expect, test } from 'vitest';
import { allowWarning, GUARDS } from '../../src/agents/claude/rules/dangers.ts';
import { ruleProblem } from '../../src/agents/claude/rules/problems.ts';
import { covers, parseRule, printRule } from '../../src/agents/claude/rules/syntax.ts';
import { anyRule } from '../support/any-rule.js';

test.each([
  ['', 'Write a tool'],
  ['bash(ls)', '`Bash`'],
  ['Bsah', 'no tool called'],
  ['Bash(ls', 'Write a tool'],
  ['Bash()', 'empty'],
  ['Bash(echo (a)', 'unmatched'],
  ['Bash(ls\\)', 'unmatched'],
  ['Bash(a:* b)', 'very end'],
  ['Bash(git * main)', 'subcommand'],
  ['Bash(ls\u202E)', 'invisible'],
  ['Write(src/**)', 'Edit rules'],
  ['Read(a*b)', 'edge'],
  ['WebFetch(https://example.com)', 'Name a host'],
  ['mcp__*', 'Name the server'],
  ['mcp__db__query(x)', 'no pattern'],
  [`Bash(${'a'.repeat(2000)})`, 'at most'],
])('a bad rule is refused with its cause: %#', (rule, cause) => {
  expect(ruleProblem({ list: 'allow', rule })).toContain(cause);
});

test('everyday rules are accepted, and only the sweeping ones carry a warning', () => {
  const mild = ['Bash(npm test *)', 'Bash(git diff:*)', 'Edit(src/**)', 'WebFetch(domain:a.dev)', 'mcp__db__query'];
  const wide = ['Bash', 'Bash(*)', 'Bash(python3:*)', 'Bash(sh -c *)', 'Bash(git push)', 'Edit(//**)', 'mcp__db'];
  for (const rule of [...mild, ...wide]) expect(ruleProblem({ list: 'allow', rule })).toBeUndefined();
  expect([...mild, ...wide].filter(allowWarning)).toEqual(wide);
  for (const rule of GUARDS.flatMap(({ rules }) => rules)) expect(ruleProblem({ list: 'ask', rule })).toBeUndefined();
});

test('any content survives printing and parsing', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), (content) => {
      const { tool, pattern } = parseRule(printRule('Bash', content));
      expect([tool, pattern.replace(/\\(.)/g, '$1')]).toEqual(['Bash', content]);
    }),
  );
});

test('whatever is accepted parses, and is covered by itself and by its bare tool', () => {
  fc.assert(
    fc.property(fc.oneof(anyRule, fc.string({ unit: 'binary' })), (rule) => {
      if (ruleProblem({ list: 'deny', rule })) return;
      expect([covers(rule, rule), covers(parseRule(rule).tool, rule)]).toEqual([true, true]);
    }),
    { numRuns: 1000 },
  );
});

test('wildcards match as a regular expression would', () => {
  const text = (...letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 7 });
  fc.assert(
    fc.property(text('a', 'b', '*'), text('a', 'b'), (wildcard, command) => {
      const expected = new RegExp(`^${wildcard.replaceAll('*', '.*')}$`).test(command);
      expect(covers(`Bash(${wildcard})`, `Bash(${command})`)).toBe(expected);
    }),
    { numRuns: 1000 },
  );
  const covered = ['Bash(ls)', 'Bash(ls -l *)', 'Bash(lsof)', 'Bash'].map((other) => covers('Bash(ls:*)', other));
  expect(covered).toEqual([true, true, false, false]);
});
