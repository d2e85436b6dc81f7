import { type FoundProgram, findProgram, type Sought } from '../../system/find-program.ts';

const CLAUDE: Sought = {
  command: 'claude',
  npmPackage: '@anthropic-ai/claude-code',
  versionInPath: /(?:claude[\\/]versions|Caskroom\/claude-code[^/]*)[\\/](\d+\.\d+\.\d+)/,
  usualFolders: ['.local/bin', '.claude/local'],
};

export const findClaude = (env?: NodeJS.ProcessEnv): Promise<FoundProgram | undefined> => findProgram(CLAUDE, env);
