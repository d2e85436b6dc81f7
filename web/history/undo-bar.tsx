import type { VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';

const SHOWN_MS = 8000;

export interface Undoable {
  text: string;
  undo(): unknown;
}

/** Takes the focus from the row that has gone, and waits for as long as a keyboard is on it. */
export function UndoBar({ done, onGone }: { done?: Undoable; onGone(): void }): VNode {
  const button = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (!done) return;
    button.current?.focus({ preventScroll: true });
    const timer = setInterval(() => button.current?.matches(':focus-visible') || onGone(), SHOWN_MS);
    return () => clearInterval(timer);
  }, [done]);
  return (
    <div class="toasts" role="status">
      {done && (
        <p class="toast undo">
          {done.text}
          <button type="button" ref={button} onClick={done.undo}>
            Undo
          </button>
        </p>
      )}
    </div>
  );
}
