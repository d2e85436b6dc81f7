import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from '../ui/button.tsx';
import { Field } from '../ui/field.tsx';
import { Form } from '../ui/form.tsx';
import { Sheet } from '../ui/sheet.tsx';

interface Props {
  title: string;
  label: string;
  text: string;
  /** Returns why the text was not taken, which keeps the sheet open. */
  onSave(text: string): Promise<string | undefined> | undefined;
  onClose(): void;
}

export function EditSheet({ title, label, text: initial, onSave, onClose }: Props): VNode {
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
        <Field label={label} value={text} onInput={setText} problem={problem} multiline focus />
        <div class="pair">
          <Button onClick={onClose}>Close</Button>
          <Button look="primary" submit>
            Save
          </Button>
        </div>
      </Form>
    </Sheet>
  );
}
