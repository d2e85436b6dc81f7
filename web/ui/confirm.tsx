import type { ComponentChildren, VNode } from 'preact';
import { CancelOr, Form } from './form.tsx';
import { Sheet } from './sheet.tsx';

interface Props {
  title: string;
  verb: string;
  onConfirm(): unknown;
  onClose(): void;
  /** What will happen. */
  children: ComponentChildren;
}

/** Asks before something that is hard to undo. Cancel comes first, so it has the focus. */
export function Confirm({ title, verb, onConfirm, onClose, children }: Props): VNode {
  return (
    <Sheet title={title} onClose={onClose}>
      <Form onSubmit={onConfirm}>
        <p>{children}</p>
        <CancelOr verb={verb} danger onCancel={onClose} />
      </Form>
    </Sheet>
  );
}
