import type { VNode } from 'preact';
import './chips.css';

interface Props<Value extends string> {
  label: string;
  /** The words for each value. */
  options: Record<Value, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among a few short options, side by side. */
export function Chips<Value extends string>({ label, options, value, onChange }: Props<Value>): VNode {
  return (
    <fieldset class="chip-row" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <button type="button" key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </button>
      ))}
    </fieldset>
  );
}
