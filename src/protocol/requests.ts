import * as z from 'zod';
import { FormField, FormValue, Part, Question, Risk } from './content.ts';
import { LIMITS } from './limits.ts';

/** A way to allow that also grants something: an "always" rule, or the mode that follows a plan. */
export const Suggestion = z.object({
  label: z.string(),
  /** Everything it grants, one line each, with where and for how long. */
  grants: z.array(z.string()),
});
export type Suggestion = z.infer<typeof Suggestion>;

/** What an agent asks, as its adapter describes it. */
export const Ask = z.object({
  /** A `terminal` request cannot be answered from here; it only says that the desk is needed. */
  kind: z.enum(['permission', 'question', 'plan', 'form', 'terminal']),
  title: z.string(),
  tool: z.string().optional(),
  /** One short line for lists and alerts. Never a basis for approval. */
  summary: z.string(),
  parts: z.array(Part),
  risks: z.array(Risk),
  suggestions: z.array(Suggestion),
  /** The allow rules that the agent itself offers for this call, in its own syntax. */
  offeredRules: z.array(z.string()).optional(),
  questions: z.array(Question).optional(),
  fields: z.array(FormField).optional(),
  /** What a denial can carry: a note for the agent, and an order to end the turn. */
  capabilities: z.array(z.enum(['note', 'interrupt'])),
});
export type Ask = z.infer<typeof Ask>;

export const Request = Ask.extend({
  id: z.string(),
  sessionId: z.string(),
  machine: z.string(),
  agent: z.string(),
  project: z.string(),
  /** The name of the sub-agent that asks. */
  subagent: z.string().optional(),
  createdAt: z.number(),
  /** The terminal shows nothing while this request is open. */
  hidden: z.boolean(),
  /** When it goes back to the terminal unanswered. */
  expiresAt: z.number().optional(),
  /** Set, to their size, when `parts` were too large to send along. `GET /api/requests/:id` has them. */
  deferredBytes: z.number().optional(),
});
export type Request = z.infer<typeof Request>;

const Text = z.string().max(LIMITS.textCharacters);

export const Answer = z.strictObject({
  options: z.array(z.int().min(0)).default([]),
  text: Text.optional(),
  note: Text.optional(),
});
export type Answer = z.infer<typeof Answer>;

export const Decision = z.strictObject({
  action: z.enum(['allow', 'deny', 'terminal']),
  note: Text.optional(),
  interrupt: z.boolean().optional(),
  /** An index into the request's `suggestions`. */
  suggestion: z.int().min(0).optional(),
  /** One per question, in order. */
  answers: z.array(Answer).optional(),
  /** A form's values, by field name. */
  values: z.record(z.string(), FormValue).optional(),
});
export type Decision = z.infer<typeof Decision>;

export const Result = z.enum(['allowed', 'denied', 'desk', 'handed-back', 'expired', 'withdrawn']);
export type Result = z.infer<typeof Result>;

/** How a request ended. */
export const Outcome = Request.pick({
  sessionId: true,
  kind: true,
  title: true,
  tool: true,
  summary: true,
  project: true,
}).extend({
  requestId: z.string(),
  result: Result,
  at: z.number(),
  by: z.object({ id: z.string(), name: z.string() }).optional(),
  /** What came with the decision: the grant, the answers or the note. */
  detail: z.string().optional(),
  /** Identifies the decision, so that a retry can be told from a different answer. */
  digest: z.string().optional(),
});
export type Outcome = z.infer<typeof Outcome>;
