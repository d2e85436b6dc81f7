import { createHash } from 'node:crypto';
import type { Question } from '../protocol/content.ts';
import { FarhandError } from '../protocol/errors.ts';
import { fieldProblem } from '../protocol/form-check.ts';
import type { Answer, Ask, Decision } from '../protocol/requests.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { maskSecrets } from './mask.ts';

function answerProblem({ options, multiSelect }: Question, answer: Answer): string | undefined {
  const count = answer.options.length + (answer.text?.trim() ? 1 : 0);
  if (count === 0) return 'has no answer';
  if (count > 1 && !multiSelect) return 'takes one answer';
  if (new Set(answer.options).size < answer.options.length) return 'has the same option twice';
  if (answer.options.some((index) => index >= options.length)) return 'has no such option';
}

function problem(ask: Ask, { action, suggestion, interrupt, answers = [], values = {} }: Decision): string | undefined {
  if (interrupt && action !== 'deny') return 'Only a denial can stop the agent.';
  if (suggestion !== undefined && action !== 'allow') return 'Only an approval can take a suggestion.';
  if (action === 'terminal') return;
  if (ask.kind === 'terminal') return 'This prompt can only be answered at the terminal.';
  if (interrupt && !ask.capabilities.includes('interrupt')) return 'This request cannot stop the agent.';
  if (action === 'deny') return;
  if (suggestion !== undefined && !ask.suggestions[suggestion]) return `There is no suggestion ${suggestion}.`;

  const { questions = [], fields = [] } = ask;
  if (answers.length !== questions.length) return `Expected ${questions.length} answers, one per question.`;
  for (const [index, question] of questions.entries()) {
    const wrong = answerProblem(question, answers[index] as Answer);
    if (wrong) return `Question ${index + 1} ${wrong}.`;
  }
  const given = new Map(Object.entries(values));
  for (const field of fields) {
    const wrong = fieldProblem(field, given.get(field.name));
    if (wrong) return `${field.label} ${wrong}.`;
    given.delete(field.name);
  }
  if (given.size) return `The form has no field named ${oneLine([...given.keys()].join(', '))}.`;
}

export function checkDecision(ask: Ask, decision: Decision): void {
  const wrong = problem(ask, decision);
  if (wrong) throw new FarhandError('invalid', wrong);
}

/** What came with a decision, for the record. A form's values may be secret and are left out. */
export function decisionDetail(ask: Ask, { suggestion, answers = [], note, interrupt }: Decision): string | undefined {
  const chosen = answers.map(({ options, text }, index) =>
    [...options.map((option) => ask.questions?.[index]?.options[option]?.label), text].filter(Boolean).join(', '),
  );
  const granted = suggestion === undefined ? [] : (ask.suggestions[suggestion]?.grants ?? []);
  const detail = [interrupt && 'Stopped the turn', ...granted, ...chosen, note].filter(Boolean).join(' · ');
  return detail ? oneLine(maskSecrets(detail), 500) : undefined;
}

export function decisionDigest(decision: Decision, deviceId: string): string {
  return createHash('sha256')
    .update(JSON.stringify([deviceId, decision]))
    .digest('base64url')
    .slice(0, 12);
}
