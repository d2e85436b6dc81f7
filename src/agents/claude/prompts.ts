import * as z from 'zod';
import { maskedLine } from '../../core/mask.ts';
import { Question } from '../../protocol/content.ts';
import { FarhandError } from '../../protocol/errors.ts';
import type { Answer, Ask, Decision } from '../../protocol/requests.ts';
import { denialText, field, otherFields } from '../card-parts.ts';
import { type ToolInput, toolSummary } from '../tool-summary.ts';
import { formFields } from './form-fields.ts';
import { offeredRules } from './rules/lessons.ts';
import { alwaysChoices, type Choice, PLAN_CHOICES } from './suggestions.ts';
import { toolCard } from './tool-card.ts';

export interface Prompt {
  ask: Ask;
  /** The JSON for the hook's stdout. The decision allows or denies, and has been checked against `ask`. */
  output(decision: Decision): object;
}

const Permission = z.object({
  hook_event_name: z.literal('PermissionRequest'),
  cwd: z.string().optional(),
  tool_name: z.string().min(1),
  // Passed through untouched, so that no key is dropped between what is shown and what runs.
  tool_input: z.custom<ToolInput>((value) => value instanceof Object && !Array.isArray(value), 'expected an object'),
  permission_suggestions: z.array(z.unknown()).nullish(),
});
const Elicitation = z.object({
  hook_event_name: z.literal('Elicitation'),
  mcp_server_name: z.string(),
  message: z.string(),
  mode: z.string().default('form'),
  url: z.string().optional(),
  requested_schema: z.unknown().optional(),
});
const Payload = z.discriminatedUnion('hook_event_name', [Permission, Elicitation]);
const Questions = z.array(Question.extend({ multiSelect: z.boolean().default(false) })).min(1);

/** What sets one kind of tool prompt apart. */
interface Dialog {
  card: Pick<Ask, 'kind' | 'title' | 'parts'> & Partial<Ask>;
  choices?: Choice[];
  /** Opens a denial. */
  refusal: string;
  /** What an allow carries, unless a choice replaces it. */
  allow?(decision: Decision): object;
}

function answered(questions: Question[], answers: Answer[]): object {
  const rows = questions.map(({ question, options }, index) => {
    const answer = answers[index];
    const picked = answer?.options.flatMap((option) => options[option] ?? []) ?? [];
    const text = [...picked.map(({ label }) => label), answer?.text].filter(Boolean).join(', ');
    const preview = picked.length === 1 ? picked[0]?.preview : undefined;
    return { question, text, preview, notes: answer?.note || undefined };
  });
  const annotated = rows.filter(({ preview, notes }) => preview || notes);
  return {
    answers: Object.fromEntries(rows.map(({ question, text }) => [question, text])),
    annotations: Object.fromEntries(annotated.map(({ question, preview, notes }) => [question, { preview, notes }])),
  };
}

function questionDialog(input: ToolInput): Dialog {
  const questions = Questions.safeParse(input.questions).data;
  const refusal = 'The user declined to answer';
  if (!questions)
    return { card: { kind: 'terminal', title: 'Answer a question', parts: otherFields(input, []) }, refusal };
  const title = questions.length > 1 ? `Answer ${questions.length} questions` : 'Answer a question';
  const parts = otherFields(input, ['questions', 'answers', 'annotations', 'metadata']);
  return {
    card: { kind: 'question', title, parts, questions },
    refusal,
    allow: ({ answers = [] }) => ({ updatedInput: { ...input, ...answered(questions, answers) } }),
  };
}

function planDialog(input: ToolInput): Dialog {
  const text = typeof input.plan === 'string' && input.plan.trim() ? input.plan : 'No plan was written.';
  const parts = [{ type: 'markdown' as const, text }, ...otherFields(input, ['plan', 'planFilePath'])];
  const summary = maskedLine(/[^\s#].*/.exec(text)?.[0] ?? '');
  return {
    card: { kind: 'plan', title: 'Review the plan', summary, parts },
    choices: PLAN_CHOICES,
    refusal: 'The user did not approve the plan',
    // Claude Code ignores an allow that lacks the input.
    allow: () => ({ updatedInput: input, updatedPermissions: PLAN_CHOICES[0]?.updates }),
  };
}

function toolDialog(payload: z.infer<typeof Permission>, project: string): Dialog {
  const { tool_name: tool, tool_input: input, cwd = project } = payload;
  if (tool === 'AskUserQuestion') return questionDialog(input);
  if (tool === 'ExitPlanMode') return planDialog(input);
  return {
    card: { kind: 'permission', ...toolCard(tool, input, cwd, project) },
    choices: alwaysChoices(payload.permission_suggestions ?? [], project),
    refusal: 'The user declined this action',
  };
}

function toolPrompt(payload: z.infer<typeof Permission>, project: string): Prompt {
  const { card, choices = [], refusal, allow } = toolDialog(payload, project);
  function verdict(decision: Decision): object {
    if (decision.action !== 'allow') {
      const message = denialText(refusal, decision.note);
      return { behavior: 'deny', message, ...(decision.interrupt && { interrupt: true }) };
    }
    const choice = decision.suggestion === undefined ? undefined : choices[decision.suggestion];
    return { behavior: 'allow', ...allow?.(decision), ...(choice && { updatedPermissions: choice.updates }) };
  }
  return {
    ask: {
      tool: payload.tool_name,
      summary: toolSummary(payload.tool_name, payload.tool_input, project),
      risks: [],
      offeredRules: offeredRules(payload.permission_suggestions ?? []),
      suggestions: choices.map(({ label, grants }) => ({ label, grants })),
      capabilities: card.kind === 'terminal' ? [] : ['note', 'interrupt'],
      ...card,
    },
    output: (decision) => ({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: verdict(decision) } }),
  };
}

function formPrompt(payload: z.infer<typeof Elicitation>): Prompt {
  const { mcp_server_name: server, message, url } = payload;
  const fields = payload.mode === 'form' ? formFields(payload.requested_schema ?? {}) : undefined;
  return {
    ask: {
      kind: fields ? 'form' : 'terminal',
      title: maskedLine(`${server} asks ${url ? 'you to open a link' : 'for input'}`),
      summary: maskedLine(message),
      parts: [field('Message', message), ...(url ? [field('URL', url)] : [])],
      risks: [],
      suggestions: [],
      fields,
      capabilities: [],
    },
    output: ({ action, values = {} }) => ({
      hookSpecificOutput: {
        hookEventName: 'Elicitation',
        ...(action === 'allow' ? { action: 'accept', content: values } : { action: 'decline' }),
      },
    }),
  };
}

/** Reads a PermissionRequest or Elicitation payload. `project` is the session's root folder. */
export function readPrompt(payload: unknown, project: string): Prompt {
  const { data, error } = Payload.safeParse(payload);
  if (!data) {
    const problems = error.issues.map(({ path, message }) => `${path.join('.') || 'payload'}: ${message}`);
    throw new FarhandError('invalid', `Claude Code’s prompt could not be read (${problems.join('; ')}).`);
  }
  return data.hook_event_name === 'Elicitation' ? formPrompt(data) : toolPrompt(data, project);
}
