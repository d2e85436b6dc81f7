import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Text } from './text.tsx';
import './choices.css';

interface Props {
  legend: ComponentChildren;
  options: { label: string; description?: string; preview?: string }[];
  multiple: boolean;
  /** Indexes into `options`. */
  chosen: number[];
  onChange(chosen: number[]): void;
  problem?: string;
}

/** Radio buttons or checkboxes as large rows. A chosen option shows its preview. */
export function Choices({ legend, options, multiple, chosen, onChange, problem }: Props): VNode {
  const name = useId();
  const toggle = (index: number): number[] =>
    chosen.includes(index) ? chosen.filter((other) => other !== index) : [...chosen, index].sort((a, b) => a - b);
  return (
    <fieldset class="choices">
      <legend>{legend}</legend>
      {options.map(({ label, description, preview }, index) => (
        <>
          <label>
            <input
              type={multiple ? 'checkbox' : 'radio'}
              name={name}
              checked={chosen.includes(index)}
              aria-invalid={Boolean(problem)}
              onChange={() => onChange(multiple ? toggle(index) : [index])}
            />
            <span class="row-text">
              <span>
                <Text text={label} />
              </span>
              {description && (
                <small>
                  <Text text={description} />
                </small>
              )}
            </span>
          </label>
          {preview && chosen.includes(index) && (
            <pre class="code">
              <Text text={preview} />
            </pre>
          )}
        </>
      ))}
      {problem && (
        <small role="alert">
          <Text text={problem} />
        </small>
      )}
    </fieldset>
  );
}
