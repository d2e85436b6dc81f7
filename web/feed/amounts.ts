import { savingWords } from '../../src/protocol/saving-text.ts';
import { tokenCount } from '../../src/protocol/spent-text.ts';
import type { Spent } from '../../src/protocol/tokens.ts';

export function duration(ms: number): string {
  const seconds = Math.max(0, Math.round(ms / 1000));
  const minutes = Math.floor(seconds / 60);
  if (minutes >= 60) return `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
  return minutes ? `${minutes}m ${seconds % 60}s` : `${seconds}s`;
}

/** Tokens with no known price are named as such, and never given one. */
export function spentWords(spent: Spent): string[] {
  const { tokens, cost, unpriced } = spent;
  if (!tokens) return [];
  const count = `${tokenCount(tokens)} tokens`;
  if (unpriced === tokens) return [count, ...savingWords(spent)];
  const price = !cost ? 'no charge' : cost < 0.005 ? 'under $0.01' : `about $${cost.toFixed(2)}`;
  return [count, unpriced ? `${price} + ${tokenCount(unpriced)} unpriced` : price, ...savingWords(spent)];
}
