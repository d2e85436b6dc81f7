import type { ComponentProps, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Field } from './field.tsx';
import { CancelOr, Form } from './form.tsx';
import { Sheet } from './sheet.tsx';

interface Props extends Pick<ComponentProps<typeof Field>, 'label' | 'hint' | 'multiline' | 'control'> {
  title: string;
  text: string;
  /** Returns why the text was not taken, which keeps the sheet open. */
  onSave(text: string): Promise<string | undefined> | undefined;
  onClose(): void;
}

/** A sheet that edits one piece of text. */
export function TextSheet({ title, text: initial, onSave, onClose, ...field }: Props): VNode {
  const [text, setText] = useState(initial);
  const [problem, setProblem] = useState<string>();
  async function save(): Promise<void> {
    const refusal = await onSave(text);
    setProblem(refusal);
    if (!refusal) onClose();
  }
  return (
    <Sheet title={title} onClose={onClose}>
      <Form onSubmit={save}>
        <Field {...field} value={text} onInput={setText} problem={problem} focus />
        <CancelOr onCancel={onClose} />
      </Form>
    </Sheet>
  );
}
