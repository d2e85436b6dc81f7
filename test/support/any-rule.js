import fc from 'fast-check';

const PIECES = [
  'git',
  'a',
  'src/',
  ' ',
  ' ',
  ' ',
  '*',
  '*',
  ':*',
  '(',
  ')',
  '\\',
  '-x',
  '.',
  ':',
  'domain:',
  'é',
  '"',
  '|',
];
const tool = fc.constantFrom(
  'Bash',
  'Bash',
  'Bash',
  'PowerShell',
  'Monitor',
  'Read',
  'Edit',
  'WebFetch',
  'Skill',
  'Agent',
);
const joined = (pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 7 });

/** Permission rules, many of them on the edge of what is valid. */
export const anyRule = fc.oneof(
  { weight: 9, arbitrary: fc.tuple(tool, joined(PIECES)).map(([name, pattern]) => `${name}(${pattern})`) },
  { weight: 1, arbitrary: joined(['a', '__', '*', '-']).map((rest) => `mcp__${rest}`) },
);
