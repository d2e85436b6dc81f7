import type { ComponentChildren, VNode } from 'preact';
import { wide } from '../state/route.ts';
import { Icon } from './icon.tsx';
import { Text } from './text.tsx';

interface Props {
  title: string;
  /** The route that the back button leads to. With two panes that screen is already in view. */
  back?: string;
  /** What sits opposite the title. */
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Screen({ title, back, aside, children }: Props): VNode {
  return (
    <div class="screen">
      <header class={back && 'inner'}>
        {back && !wide.value && (
          <a href={`#${back}`} aria-label="Back">
            <Icon name="back" />
          </a>
        )}
        <h1>
          <Text text={title} />
        </h1>
        {aside}
      </header>
      {children}
    </div>
  );
}
