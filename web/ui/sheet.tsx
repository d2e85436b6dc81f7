import type { ComponentChildren, VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { Text } from './text.tsx';
import './sheet.css';

/** A modal that rises from the bottom edge. It is open for as long as it is rendered. */
export function Sheet({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ComponentChildren;
}): VNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.addEventListener('click', ({ target }) => target === element && element.close());
    return () => element?.close();
  }, []);
  // One that has given way to another sheet closes too, which is not the person's doing.
  const closed = (): unknown => dialog.current && onClose();
  return (
    <dialog class="sheet" ref={dialog} aria-labelledby={id} onClose={closed}>
      <div class="stack">
        <h2 id={id}>
          <Text text={title} />
        </h2>
        {children}
      </div>
    </dialog>
  );
}
