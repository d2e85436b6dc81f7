import type { ModelFacts } from './profiles.ts';
import { tokenCount } from './spent-text.ts';

/** The profile that leaves the agent's own login and settings alone. */
export const OWN_LOGIN = 'default';

export const PROVIDERS = { anthropic: 'https://api.anthropic.com', openrouter: 'https://openrouter.ai/api' } as const;

export const OUTAGES = {
  'rate-limit': 'hit a rate limit',
  overload: 'is overloaded or failing',
  unreachable: 'cannot be reached',
} as const;

export const profileLabel = (name = OWN_LOGIN): string => (name === OWN_LOGIN ? 'Claude login' : name);

export const isLoopbackUrl = (url: string): boolean => /^(localhost|127(\.\d+){3}|\[::1])$/.test(new URL(url).hostname);

function priceWords({ input, output }: NonNullable<ModelFacts['rates']>): string | undefined {
  if (input === undefined || output === undefined) return undefined;
  return input + output ? `$${input} in, $${output} out per million` : 'no charge';
}

export function factWords({ contextSize, vision, tools, rates = {} }: Partial<ModelFacts> = {}): string[] {
  return [
    contextSize && `${tokenCount(contextSize)} context`,
    vision !== undefined && (vision ? 'sees images' : 'text only'),
    tools === false && 'no tool calls',
    priceWords(rates),
  ].filter((words) => typeof words === 'string');
}
