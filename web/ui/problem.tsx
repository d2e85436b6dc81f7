import type { VNode } from 'preact';
import { Notice } from './notice.tsx';
import { Prose } from './text.tsx';

/** Why what the person just tried was refused, if it was. */
export function Problem({ text }: { text?: string | false }): VNode | null {
  if (!text) return null;
  return (
    <div role="alert">
      <Notice icon="warning" warn>
        <Prose text={text} />
      </Notice>
    </div>
  );
}
