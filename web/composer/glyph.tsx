import type { VNode } from 'preact';

const PATHS = {
  add: 'M12 5v14M5 12h14',
  send: 'M12 19V5m-6 6l6-6 6 6',
  microphone: 'M12 3a3 3 0 0 0-3 3v5a3 3 0 0 0 6 0V6a3 3 0 0 0-3-3zM5.5 11a6.5 6.5 0 0 0 13 0M12 17.5V21',
  stop: 'M7 7h10v10H7z',
  pause: 'M9 6v12m6-12v12',
  play: 'M8 5.5v13l10-6.5z',
  folder: 'M3 6h6l2 2.5h10V19H3z',
  cross: 'M7 7l10 10m0-10L7 17',
};
export type GlyphName = keyof typeof PATHS;

/** Icons that the first screen does without. */
export function Glyph({ name }: { name: GlyphName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Props {
  glyph: GlyphName;
  label: string;
  filled?: boolean;
  disabled?: boolean;
  onClick(): unknown;
}

/** A tap on it leaves the focus, and so the keyboard, where it is. */
export function RoundButton({ glyph, label, filled, disabled, onClick }: Props): VNode {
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
      <Glyph name={glyph} />
    </button>
  );
}
