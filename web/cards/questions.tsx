import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Question } from '../../src/protocol/content.ts';
import type { Answer } from '../../src/protocol/requests.ts';
import { decide } from '../connection/decide.ts';
import { may } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Field } from '../ui/field.tsx';
import { Facts, Text } from '../ui/text.tsx';
import { Actions } from './actions.tsx';
import type { AnswerProps } from './card.tsx';

interface Props {
  question: Question;
  answer: Answer;
  onChange(answer: Answer): void;
}

/** Writing one's own answer is the option after the agent's last. */
const writesOwn = (question: Question, answer: Answer): boolean =>
  question.options.length === 0 || answer.options.includes(question.options.length);

function OneQuestion({ question, answer, onChange }: Props): VNode {
  const { header, multiSelect, options } = question;
  return (
    <div class="stack question">
      <Choices
        legend={
          <>
            <small>
              <Facts items={[header, multiSelect && 'Choose any']} />
            </small>
            <Text text={question.question} />
          </>
        }
        options={options.length > 0 ? [...options, { label: 'Something else' }] : []}
        multiple={multiSelect}
        chosen={answer.options}
        onChange={(options) => onChange({ ...answer, options })}
      />
      {writesOwn(question, answer) && (
        <Field
          multiline
          focus={options.length > 0}
          label="Your answer"
          value={answer.text ?? ''}
          onInput={(text) => onChange({ ...answer, text })}
        />
      )}
      {answer.note === undefined ? (
        <Button look="quiet" onClick={() => onChange({ ...answer, note: '' })}>
          Add a note
        </Button>
      ) : (
        <Field multiline focus label="Note" value={answer.note} onInput={(note) => onChange({ ...answer, note })} />
      )}
    </div>
  );
}

function finished(question: Question, draft: Answer): Answer | undefined {
  const text = writesOwn(question, draft) ? draft.text?.trim() || '' : undefined;
  const options = draft.options.filter((index) => index < question.options.length);
  if (text === '' || (!text && options.length === 0)) return;
  return { options, text, note: draft.note?.trim() || undefined };
}

export default function Questions({ request, whole }: AnswerProps): VNode {
  const [drafts, setDrafts] = useState<Record<number, Answer>>({});
  const questions = request.questions ?? [];
  const draft = (index: number): Answer => drafts[index] ?? { options: [] };
  const answers = questions.flatMap((question, index) => finished(question, draft(index)) ?? []);
  const missing = questions.length - answers.length;
  return (
    <fieldset class="stack" disabled={!may('approve', request.id)}>
      {questions.map((question, index) => (
        <OneQuestion
          key={index}
          question={question}
          answer={draft(index)}
          onChange={(answer) => setDrafts({ ...drafts, [index]: answer })}
        />
      ))}
      {questions.length > 1 && (
        <small>
          {answers.length} of {questions.length} answered
        </small>
      )}
      {may('approve', request.id) && (
        <Actions request={request} whole={whole}>
          <Button
            look="primary"
            disabled={!whole || missing > 0}
            onClick={() => decide(request.id, { action: 'allow', answers })}
          >
            {questions.length > 1 ? 'Send answers' : 'Send answer'}
          </Button>
        </Actions>
      )}
    </fieldset>
  );
}
