import type { VNode } from 'preact';
import type { Part, Risk } from '../../src/protocol/content.ts';
import { lazy } from '../ui/lazy.tsx';
import { Text } from '../ui/text.tsx';
import { Diff } from './diff.tsx';
import { MarkedText } from './marked-text.tsx';

/** Markdown as it was written: whole, so a plan can be judged even when the renderer cannot be had. */
export function Source({ text }: { text: string }): VNode {
  return (
    <div class="source">
      <MarkedText text={text} />
    </div>
  );
}

const Markdown = lazy(() => import('./markdown.tsx'), Source);

function OnePart({ part, risks }: { part: Part; risks: Risk[] }): VNode {
  switch (part.type) {
    case 'command':
      return (
        <pre class="code command">
          <MarkedText text={part.text} risks={risks} />
        </pre>
      );
    case 'field':
      return (
        <dl>
          <dt>
            <Text text={part.name} />
          </dt>
          <dd class="code">
            <MarkedText text={part.text} risks={risks} />
          </dd>
        </dl>
      );
    case 'markdown':
      return <Markdown text={part.text} />;
    case 'diff':
      return <Diff part={part} risks={risks} />;
  }
}

export function Parts({ parts, risks }: { parts: Part[]; risks: Risk[] }): VNode {
  return (
    <>
      {parts.map((part, index) => (
        <OnePart key={index} part={part} risks={risks.filter((risk) => risk.part === index)} />
      ))}
    </>
  );
}
