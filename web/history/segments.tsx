import type { VNode } from 'preact';
import './segments.css';

interface Props<Value> {
  label: string;
  options: [value: Value, name: string][];
  chosen: Value;
  onChoose(value: Value): void;
}

/** A few views of one screen, side by side. */
export function Segments<Value>({ label, options, chosen, onChoose }: Props<Value>): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([value, name]) => (
        <button key={name} type="button" aria-pressed={value === chosen} onClick={() => onChoose(value)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}
