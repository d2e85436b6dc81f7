import { dollars } from './spent-text.ts';
import type { Spent } from './tokens.ts';

/** A saving is claimed only for calls whose own price is known. For the rest it says what Anthropic would charge. */
export function savingWords({ compared }: Spent): string[] {
  if (!compared) return [];
  const { model, saved, unpricedThere } = compared;
  return [
    saved > 0 && `saved ${dollars(saved)} against ${model}`,
    saved < 0 && `${dollars(-saved)} more than ${model}`,
    unpricedThere > 0 && `${saved ? 'the unpriced rest ' : ''}would be ${dollars(unpricedThere)} on ${model}`,
  ].filter((words) => typeof words === 'string');
}
