import type { VNode } from 'preact';
import { state } from '../state/store.ts';
import { Notice } from '../ui/notice.tsx';
import { Prose } from '../ui/text.tsx';

/** What is wrong with the set-up. It cannot be dismissed, and goes when it is mended. */
export function Warnings(): VNode | null {
  const { warnings } = state.value;
  if (!warnings.length) return null;
  return (
    <div class="stack" role="alert">
      {warnings.map(({ id, text }) => (
        <Notice key={id} icon="warning" warn>
          <Prose text={text} />
        </Notice>
      ))}
    </div>
  );
}
