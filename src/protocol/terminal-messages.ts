import * as z from 'zod';
import { SIZE_LIMITS } from './terminals.ts';

const length = z.number().int().min(SIZE_LIMITS.least).max(SIZE_LIMITS.most);
export const TerminalSize = z.object({ cols: length, rows: length });

/** With `paste`, control characters are dropped and the text is bracketed if the program has asked for that. */
export const TerminalInput = z.object({ data: z.string(), paste: z.boolean().optional() });

/** What a viewer sends on a terminal's socket as JSON. A binary frame is input. */
export const TerminalMessage = z.discriminatedUnion('type', [
  TerminalInput.extend({ type: z.literal('input') }),
  TerminalSize.extend({ type: z.literal('resize') }),
  z.object({ type: z.literal('ack'), bytes: z.number().int().nonnegative() }),
  z.object({ type: z.literal('ping') }),
]);
export type TerminalMessage = z.infer<typeof TerminalMessage>;
