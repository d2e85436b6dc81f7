import type { VNode } from 'preact';
import type { Asked } from '../connection/use-reply.ts';
import { Button, ButtonsOff } from './button.tsx';
import { Notice } from './notice.tsx';
import { Prose } from './text.tsx';

/** Stands in for something that is being fetched: it is loading, or `problem` kept it from coming. */
export function Pending({ problem, onRetry }: { problem?: string; onRetry(): unknown }): VNode {
  if (!problem) return <p class="loading">Loading…</p>;
  const retry = (
    <Button look="quiet" onClick={onRetry}>
      Try again
    </Button>
  );
  return (
    <Notice icon="warning" warn action={retry}>
      <Prose text={problem} />
    </Notice>
  );
}

/** Says that an answer is on its way, or why it did not come. */
export function ProgressOf({ asked: { body, failure, busy, reload } }: { asked: Asked<unknown> }): VNode | null {
  if (body && !failure) return null;
  if (failure?.status === 403) {
    return (
      <Notice icon="key">
        <Prose text={failure.message} />
      </Notice>
    );
  }
  const problem = failure && `${failure.message}${body ? ' What is shown may be out of date.' : ''}`;
  return (
    <ButtonsOff.Provider value={busy}>
      <Pending problem={problem} onRetry={reload} />
    </ButtonsOff.Provider>
  );
}

export function Refresh({ asked: { busy, reload } }: { asked: Asked<unknown> }): VNode {
  return (
    <Button look="quiet" disabled={busy} onClick={reload}>
      Refresh
    </Button>
  );
}
