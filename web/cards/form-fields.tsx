import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FormField, FormValue } from '../../src/protocol/content.ts';
import { fieldProblem } from '../../src/protocol/form-check.ts';
import { decide } from '../connection/decide.ts';
import { may } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Choices } from '../ui/choices.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Text } from '../ui/text.tsx';
import { Actions } from './actions.tsx';
import type { AnswerProps } from './card.tsx';

type Draft = FormValue | undefined;

const INPUT_TYPES = { email: 'email', uri: 'url', date: 'date', 'date-time': 'datetime-local' };
const YES_NO = [
  { value: true, label: 'Yes' },
  { value: false, label: 'No' },
];

const isNumeric = ({ type }: FormField): boolean => type === 'number' || type === 'integer';

/** A date-and-time control holds local time without a zone. */
function firstDraft(field: FormField): Draft {
  if (field.format !== 'date-time' || typeof field.default !== 'string') return field.default;
  const time = new Date(field.default);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 19);
}

function toValue(field: FormField, draft: Draft): Draft {
  if (Array.isArray(draft)) return draft.length > 0 || field.required ? draft : undefined;
  if (typeof draft !== 'string' || field.type === 'choice') return draft;
  if (draft.trim() === '') return undefined;
  if (isNumeric(field)) return Number(draft);
  return field.format === 'date-time' ? (new Date(draft).toJSON() ?? draft) : draft;
}

function Control({
  field,
  draft,
  problem,
  onChange,
}: {
  field: FormField;
  draft: Draft;
  problem?: string;
  onChange(draft: Draft): void;
}): VNode {
  const label = field.required ? field.label : `${field.label} (optional)`;
  if (field.type === 'text' || isNumeric(field)) {
    // Number pads have no minus sign.
    const inputMode = field.type === 'integer' && (field.min ?? -1) >= 0 ? 'numeric' : undefined;
    const control = { type: field.format ? INPUT_TYPES[field.format] : 'text', inputMode, required: field.required };
    return (
      <Field
        label={label}
        hint={field.description}
        problem={problem}
        control={control}
        value={String(draft ?? '')}
        onInput={onChange}
      />
    );
  }
  const multiple = field.type === 'choices';
  const offered: { value: Draft; label: string }[] = field.type === 'boolean' ? YES_NO : (field.options ?? []);
  const options = multiple || field.required ? offered : [...offered, { value: undefined, label: 'No answer' }];
  const values: Draft[] = [draft].flat();
  return (
    <Choices
      legend={
        <>
          <Text text={label} />
          {field.description && (
            <small>
              <Text text={field.description} />
            </small>
          )}
        </>
      }
      options={options}
      multiple={multiple}
      problem={problem}
      chosen={options.flatMap(({ value }, index) => (values.includes(value) ? index : []))}
      onChange={(chosen) => {
        const picked = chosen.map((index) => options[index]?.value);
        onChange(multiple ? picked.map(String) : picked[0]);
      }}
    />
  );
}

export default function FormFields({ request, whole }: AnswerProps): VNode {
  const fields = request.fields ?? [];
  const [drafts, setDrafts] = useState(() => fields.map(firstDraft));
  const [tried, setTried] = useState(false);
  const values = fields.map((field, index) => toValue(field, drafts[index]));
  const problems = fields.map((field, index) => fieldProblem(field, values[index]));

  function submit(form: HTMLFormElement): void {
    setTried(true);
    if (problems.some(Boolean)) {
      requestAnimationFrame(() => form.querySelector<HTMLElement>('[aria-invalid=true]')?.focus());
      return;
    }
    const given = fields.flatMap(({ name }, index) => (values[index] === undefined ? [] : [[name, values[index]]]));
    decide(request.id, { action: 'allow', values: Object.fromEntries(given) });
  }

  return (
    <Form onSubmit={submit}>
      <fieldset class="stack roomy" disabled={!may('approve', request.id)}>
        {fields.map((field, index) => (
          <Control
            key={field.name}
            field={field}
            draft={drafts[index]}
            problem={tried && problems[index] ? `${field.label} ${problems[index]}.` : undefined}
            onChange={(draft) => setDrafts(drafts.with(index, draft))}
          />
        ))}
      </fieldset>
      {may('approve', request.id) && (
        <Actions request={request} whole={whole}>
          <Button submit look="primary" disabled={!whole}>
            Submit
          </Button>
        </Actions>
      )}
    </Form>
  );
}
