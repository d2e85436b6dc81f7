import type { VNode } from 'preact';
import type { Terminal } from '../../src/protocol/terminals.ts';
import { Text } from '../ui/text.tsx';
import { useLive } from './use-live.ts';
import { linkText } from './view.tsx';

const MOST_TILES = 12;

function Tile({ terminal: { id, title } }: { terminal: Terminal }): VNode {
  const { frame, live } = useLive(id, true);
  return (
    <a class="terminal-tile" href={`#/sessions/terminals/tiles/${id}`}>
      <b>
        <Text text={title} />
      </b>
      <div class="terminal-frame" inert ref={frame} />
      <small>{linkText(live?.link.value)}</small>
    </a>
  );
}

export default function Tiles({ terminals }: { terminals: Terminal[] }): VNode {
  return (
    <>
      <div class="terminal-tiles">
        {terminals.slice(0, MOST_TILES).map((terminal) => (
          <Tile key={terminal.id} terminal={terminal} />
        ))}
      </div>
      {terminals.length > MOST_TILES && <small>These are the first {MOST_TILES}. The list has them all.</small>}
    </>
  );
}
