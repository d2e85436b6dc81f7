import type { VNode } from 'preact';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Prose } from '../ui/text.tsx';

export function Retry({ problem, onRetry }: { problem: string; onRetry(): void }): VNode {
  const action = (
    <Button look="quiet" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Notice icon="warning" warn action={action}>
      <Prose text={problem} />
    </Notice>
  );
}
