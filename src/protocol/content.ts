import * as z from 'zod';

export const Hunk = z.object({
  oldStart: z.number(),
  newStart: z.number(),
  /** Each starts with a space, `+`, `-`, or `\` for a remark such as a missing final newline. */
  lines: z.array(z.string()),
});
export type Hunk = z.infer<typeof Hunk>;

/** One block of what an agent wants to do, in terms that any client can draw. All of it is untrusted text. */
export const Part = z.discriminatedUnion('type', [
  z.object({ type: z.literal('command'), text: z.string() }),
  z.object({ type: z.literal('field'), name: z.string(), text: z.string() }),
  z.object({ type: z.literal('markdown'), text: z.string() }),
  z.object({
    type: z.literal('diff'),
    path: z.string(),
    change: z.enum(['create', 'edit', 'overwrite', 'delete']),
    added: z.number(),
    removed: z.number(),
    hunks: z.array(Hunk),
  }),
]);
export type Part = z.infer<typeof Part>;

/** Something worth a second look. It informs the person and never decides. */
export const Risk = z.object({
  kind: z.enum(['delete', 'force-push', 'sudo', 'download-run', 'outside-project', 'secret', 'unreadable']),
  label: z.string(),
  /** The index of the part concerned, and the range in its `text` (a diff's `path`). */
  part: z.number(),
  start: z.number(),
  end: z.number(),
});
export type Risk = z.infer<typeof Risk>;

export const FormValue = z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]);
export type FormValue = z.infer<typeof FormValue>;

export const FormField = z.object({
  name: z.string(),
  label: z.string(),
  description: z.string().optional(),
  type: z.enum(['text', 'number', 'integer', 'boolean', 'choice', 'choices']),
  required: z.boolean(),
  default: FormValue.optional(),
  options: z.array(z.object({ value: z.string(), label: z.string() })).optional(),
  format: z.enum(['email', 'uri', 'date', 'date-time']).optional(),
  /** Bounds on a number's value, a text's length or the count of choices. */
  min: z.number().optional(),
  max: z.number().optional(),
});
export type FormField = z.infer<typeof FormField>;

export const Question = z.object({
  question: z.string(),
  header: z.string().optional(),
  multiSelect: z.boolean(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional(), preview: z.string().optional() })),
});
export type Question = z.infer<typeof Question>;
