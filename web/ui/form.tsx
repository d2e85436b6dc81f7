import type { ComponentChildren, VNode } from 'preact';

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
