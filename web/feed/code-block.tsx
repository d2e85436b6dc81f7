import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Text } from '../ui/text.tsx';
import { CopyButton } from './copy-button.tsx';
import type { Run } from './highlight-worker.ts';
import './code-block.css';

const LONGEST_HIGHLIGHTED = 20_000;

/** Grammars are large and some input makes them slow, so they load on first use and run off the page's thread. */
let worker: Worker | undefined;

export function CodeBlock({ text, info = '' }: { text: string; info?: string }): VNode {
  const [done, setDone] = useState<{ text: string; runs: Run[] }>();
  const language = info.match(/^[\w+#-]+/)?.[0];
  useEffect(() => {
    if (!language || text.length > LONGEST_HIGHLIGHTED) return;
    worker ??= new Worker(new URL('./highlight-worker.ts', import.meta.url), { type: 'module' });
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }): void => setDone({ text, runs: data });
    worker.postMessage({ text, language }, [port2]);
    return () => port1.close();
  }, [text, language]);

  // Code that is still being written keeps the colours it has so far.
  const known = done && text.startsWith(done.text) ? done : { text: '', runs: [] };
  return (
    <div class="code-block">
      <div>
        <small>
          <Text text={info} />
        </small>
        <CopyButton text={text} what="code" />
      </div>
      <pre class="code">
        {known.runs.map(([run, classes], index) => (
          <span key={index} class={classes}>
            <Text text={run} />
          </span>
        ))}
        <Text text={text.slice(known.text.length)} />
      </pre>
    </div>
  );
}
