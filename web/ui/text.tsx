import type { ComponentChildren, VNode } from 'preact';
import { splitInvisible } from '../../src/protocol/visible-text.ts';

/** Untrusted text, with each invisible character shown by name. Everything an agent wrote goes through this. */
export function Text({ text }: { text: string }): VNode {
  return (
    <>{splitInvisible(text).map((piece, index) => (index % 2 ? <span class="invisible">{piece}</span> : piece))}</>
  );
}

/** One of Farhand's own sentences, in which backticks mark a command. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split('`').map((piece, index) => (index % 2 ? <code>{piece}</code> : <Text text={piece} />))}</>;
}

/** Short facts on one line, with dots between those that exist. */
export function Facts({ items }: { items: ComponentChildren[] }): VNode {
  return (
    <span class="facts">
      {items.filter(Boolean).map((item, index) => (
        <>
          {index > 0 && ' · '}
          <bdi>{typeof item === 'string' ? <Text text={item} /> : item}</bdi>
        </>
      ))}
    </span>
  );
}
