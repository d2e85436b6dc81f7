import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Icon } from '../ui/icon.tsx';

interface Props {
  line: ComponentChildren;
  /** Holds the content in a box of fixed height, so that nothing moves as it loads. */
  boxed?: boolean;
  children: ComponentChildren;
}

/** One line that opens. What it holds is not drawn until then. */
export function Fold({ line, boxed, children }: Props): VNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class="fold" aria-expanded={open} onClick={() => setOpen(!open)}>
        {line}
        <Icon name="next" />
      </button>
      {open && (
        <div class={boxed ? 'scroller box' : 'unfolded'} tabIndex={boxed ? 0 : undefined}>
          {children}
        </div>
      )}
    </>
  );
}
