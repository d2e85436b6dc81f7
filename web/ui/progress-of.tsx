import type { VNode } from 'preact';
import type { Asked } from '../connection/use-reply.ts';
import { Button } from './button.tsx';
import { Notice } from './notice.tsx';
import { Prose } from './text.tsx';

/** Says that an answer is on its way, or why it did not come. */
export function ProgressOf({ asked: { body, failure, busy, reload } }: { asked: Asked<unknown> }): VNode | null {
  if (!failure) return body ? null : <p class="loading">Loading…</p>;
  const retry = (
    <Button look="quiet" disabled={busy} onClick={reload}>
      Try again
    </Button>
  );
  const refused = failure.status === 403;
  return (
    <Notice icon={refused ? 'key' : 'warning'} warn action={refused ? undefined : retry}>
      <Prose text={failure.message} />
      {body !== undefined && ' What is shown may be out of date.'}
    </Notice>
  );
}

export function Refresh({ asked: { busy, reload } }: { asked: Asked<unknown> }): VNode {
  return (
    <Button look="quiet" disabled={busy} onClick={reload}>
      Refresh
    </Button>
  );
}
