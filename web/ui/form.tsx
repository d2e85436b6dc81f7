import type { ComponentChildren, VNode } from 'preact';
import { Button } from './button.tsx';

export function Form({
  onSubmit,
  children,
}: {
  onSubmit(form: HTMLFormElement): unknown;
  children: ComponentChildren;
}): VNode {
  return (
    <form
      class="stack"
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(event.currentTarget);
      }}
    >
      {children}
    </form>
  );
}

interface Ending {
  verb?: string;
  danger?: boolean;
  onCancel(): void;
}

/** The two buttons that end a form. */
export function CancelOr({ verb = 'Save', danger, onCancel }: Ending): VNode {
  return (
    <div class="pair">
      <Button onClick={onCancel}>Cancel</Button>
      <Button submit look={danger ? 'danger' : 'primary'}>
        {verb}
      </Button>
    </div>
  );
}
