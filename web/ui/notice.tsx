import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon.tsx';

interface Props {
  icon: IconName;
  children: ComponentChildren;
}

export function Notice({ icon, warn, action, children }: Props & { warn?: boolean; action?: VNode }): VNode {
  return (
    <div class={warn ? 'notice warn' : 'notice'}>
      <Icon name={icon} />
      <p>{children}</p>
      {action}
    </div>
  );
}

/** Fills a place that has nothing to show, and says what to do next. */
export function Empty({ icon, title, action, children }: Props & { title: string; action?: VNode }): VNode {
  return (
    <div class="empty">
      <span class="tile">
        <Icon name={icon} />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {action}
    </div>
  );
}
