import type { VNode } from 'preact';
import type { Todo } from '../../src/protocol/feed.ts';
import { Icon } from '../ui/icon.tsx';
import { Words } from './words.tsx';

const STATES = { pending: 'To do', active: 'In progress', done: 'Done' };

/** A ring that fills, for a share from 0 to 1. */
export function Ring({ share }: { share: number }): VNode {
  return (
    <svg class="icon ring" viewBox="0 0 24 24" aria-hidden="true">
      <circle cx="12" cy="12" r="9" />
      {share > 0 && <circle cx="12" cy="12" r="9" pathLength="1" stroke-dasharray={`${share} 1`} />}
    </svg>
  );
}

export function TodoProgress({ todos }: { todos: Todo[] }): VNode {
  const done = todos.filter(({ status }) => status === 'done').length;
  const current = todos.find(({ status }) => status === 'active');
  return (
    <>
      <Ring share={done / todos.length} />
      <b>
        {done} of {todos.length}
      </b>{' '}
      <span class="label">
        <Words text={current?.text ?? 'to-dos done'} />
      </span>
    </>
  );
}

export function TodoList({ todos }: { todos: Todo[] }): VNode {
  return (
    <ul class="todos">
      {todos.map(({ text, status }, index) => (
        <li key={index} data-status={status}>
          <span role="img" aria-label={STATES[status]}>
            {status === 'done' ? <Icon name="check" /> : <Ring share={status === 'active' ? 0.5 : 0} />}
          </span>
          <span>
            <Words text={text} />
          </span>
        </li>
      ))}
    </ul>
  );
}
