import type { VNode } from 'preact';
import { useId, useLayoutEffect, useRef } from 'preact/hooks';
import { LIMITS } from '../../src/protocol/limits.ts';
import { Prose, Text } from './text.tsx';

interface Props {
  label: string;
  value: string;
  onInput(value: string): void;
  hint?: string;
  problem?: string;
  multiline?: boolean;
  /** Takes the keyboard when it appears. */
  focus?: boolean;
  /** Further attributes of the control, such as `type` or `placeholder`. */
  control?: Record<string, string | number | boolean | undefined>;
}

export function Field({ label, value, onInput, hint, problem, multiline, focus, control }: Props): VNode {
  const id = useId();
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (focus) box.current?.querySelector<HTMLElement>('input,textarea')?.focus();
  }, [focus]);
  const tooLong =
    value.length > LIMITS.textCharacters && `That is over the limit of ${LIMITS.textCharacters} characters.`;
  const wrong = problem || tooLong;
  const shared = {
    ...control,
    id,
    value,
    'aria-invalid': Boolean(wrong),
    'aria-describedby': `${id}-about`,
    onInput: (event: { currentTarget: { value: string } }) => onInput(event.currentTarget.value),
  };
  return (
    <div class="field" ref={box}>
      <label for={id}>
        <Text text={label} />
      </label>
      {multiline ? <textarea rows={2} {...shared} /> : <input {...shared} />}
      <div id={`${id}-about`}>
        {hint && (
          <small>
            <Text text={hint} />
          </small>
        )}
        {wrong && (
          <small role="alert">
            <Prose text={wrong} />
          </small>
        )}
      </div>
    </div>
  );
}
