import type { ComponentChildren, VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';

const SLOP_PX = 12;
const FAR_PX = 110;

interface Props {
  /** Names the action in the space that the swipe uncovers. Without one the row stays put. */
  label?: string;
  onSwipe(): Promise<unknown>;
  children: ComponentChildren;
}

/** A row that acts when it is pulled far to the left. The same action must also be offered by a button. */
export function Swipe({ label, onSwipe, children }: Props): VNode {
  const [pulled, setPulled] = useState(0);
  const drag = useRef<{ x: number; y: number; far?: boolean; sideways?: boolean } | undefined>(undefined);
  const move = ({ clientX, clientY }: PointerEvent): void => {
    const from = drag.current;
    if (!from) return;
    const left = from.x - clientX;
    from.sideways ||= left > SLOP_PX && left > Math.abs(clientY - from.y);
    from.far = from.sideways && left > FAR_PX;
    if (from.sideways) setPulled(Math.max(0, left));
  };
  const release = async (cancelled: boolean): Promise<void> => {
    const far = drag.current?.far && !cancelled;
    drag.current = undefined;
    if (far) await onSwipe();
    setPulled(0);
  };
  return (
    <div
      class="swipe"
      data-label={pulled ? label : undefined}
      data-far={pulled > FAR_PX}
      onPointerDown={({ clientX: x, clientY: y, pointerType }) => {
        drag.current = label && pointerType !== 'mouse' ? { x, y } : undefined;
      }}
      onPointerMove={move}
      // Chrome would start an unseen fling, and spend the tap on Undo on stopping it.
      onTouchMove={(event) => drag.current?.sideways && event.preventDefault()}
      onPointerUp={() => release(false)}
      onPointerCancel={() => release(true)}
    >
      <div style={pulled ? { translate: `${-pulled}px`, transition: 'none' } : undefined}>{children}</div>
    </div>
  );
}
