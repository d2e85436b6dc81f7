import * as z from 'zod';
import { type Line, lineJson } from '../../system/lines.ts';

const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);
const text = lenient(z.string());
const flag = lenient(z.boolean());

const Block = z.object({
  type: z.string(),
  text,
  id: text,
  name: text,
  input: z.unknown().optional(),
  tool_use_id: text,
});
export type Block = z.infer<typeof Block>;

/** The format is internal to Claude Code, so a field of another shape costs that field alone. */
const Entry = z.object({
  type: z.string(),
  subtype: text,
  timestamp: text,
  cwd: text,
  gitBranch: text,
  permissionMode: text,
  aiTitle: text,
  customTitle: text,
  lastPrompt: text,
  isMeta: flag,
  isApiErrorMessage: flag,
  message: lenient(
    z.object({
      model: text,
      content: z.union([z.string().transform((said): Block[] => [{ type: 'text', text: said }]), z.array(Block)]),
    }),
  ),
  toolUseId: text,
  name: text,
  input: z.unknown().optional(),
  call: lenient(z.object({ id: z.string(), name: z.string(), input: z.unknown(), at: z.string() })),
});
export type Entry = z.infer<typeof Entry>;

/** Most of a transcript's bytes are copies of API requests, which are not worth parsing. */
const BULK = Buffer.from('{"type":"api-request');

export function readEntry(line: Line): Entry | undefined {
  return line.bytes.subarray(0, BULK.length).equals(BULK) ? undefined : Entry.safeParse(lineJson(line)).data;
}

export const timeOf = (entry: Entry): number => Date.parse(entry.timestamp ?? entry.call?.at ?? '') || 0;
