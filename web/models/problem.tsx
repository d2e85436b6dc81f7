import type { VNode } from 'preact';
import { Notice } from '../ui/notice.tsx';
import { Prose } from '../ui/text.tsx';

export function Problem({ text }: { text?: string }): VNode | null {
  if (!text) return null;
  return (
    <div role="alert">
      <Notice icon="warning" warn>
        <Prose text={text} />
      </Notice>
    </div>
  );
}
