import type { VNode } from 'preact';
import { GLYPHS } from '../ui/glyphs.ts';
import { Icon } from '../ui/icon.tsx';
import { toast } from '../ui/toast.tsx';
import './code-block.css';

/** Plain HTTP has no clipboard API, and there the older command copies what is selected. */
async function copy(text: string, button: HTMLElement): Promise<boolean> {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  const field = Object.assign(document.createElement('textarea'), { value: text, readOnly: true, className: 'copied' });
  button.after(field);
  field.select();
  field.setSelectionRange(0, text.length);
  const copied = document.execCommand('copy');
  field.remove();
  button.focus({ preventScroll: true });
  return copied;
}

export function CopyButton({ text, what }: { text: string; what: string }): VNode {
  async function onClick({ currentTarget }: { currentTarget: HTMLElement }): Promise<void> {
    if (await copy(text, currentTarget)) toast('Copied');
    else toast('The browser would not copy. Select the text and copy it by hand.', 'problem');
  }
  return (
    <button type="button" class="copy" aria-label={`Copy ${what}`} onClick={onClick}>
      <Icon name={GLYPHS.copy} />
    </button>
  );
}
