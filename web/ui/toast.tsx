import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { Icon } from './icon.tsx';
import { Prose } from './text.tsx';

type Tone = 'done' | 'problem';

const current = signal<{ text: string; tone: Tone }>();
let timer: number | undefined;

export function toast(text: string, tone: Tone = 'done'): void {
  current.value = { text, tone };
  clearTimeout(timer);
  timer = setTimeout(
    () => {
      current.value = undefined;
    },
    tone === 'done' ? 2000 : 7000,
  );
}

export function Toasts(): VNode {
  const shown = current.value;
  return (
    <div class="toasts" role="status">
      {shown && (
        <p class="toast" key={shown}>
          <Icon name={shown.tone === 'done' ? 'check' : 'warning'} />
          <span>
            <Prose text={shown.text} />
          </span>
        </p>
      )}
    </div>
  );
}
