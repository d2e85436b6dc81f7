import type { VNode } from 'preact';
import { Icon, type IconName } from '../ui/icon.tsx';

interface Props {
  icon: IconName;
  label: string;
  filled?: boolean;
  disabled?: boolean;
  onClick(): unknown;
}

/** A tap on it leaves the focus, and so the keyboard, where it is. */
export function RoundButton({ icon, label, filled, disabled, onClick }: Props): VNode {
  return (
    <button
      type="button"
      class={filled ? 'round filled' : 'round'}
      aria-label={label}
      title={label}
      disabled={disabled}
      onMouseDown={(event) => event.preventDefault()}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}
