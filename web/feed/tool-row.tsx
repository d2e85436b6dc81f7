import type { VNode } from 'preact';
import type { FeedEntry } from '../../src/protocol/feed.ts';
import { Icon } from '../ui/icon.tsx';
import { Row } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { Detail } from './detail.tsx';
import type { Feed } from './feed.ts';
import { Fold } from './fold.tsx';

export type Result = Extract<FeedEntry, { type: 'result' }>;

interface Props {
  feed: Feed;
  call: Extract<FeedEntry, { type: 'tool' }>;
  result?: Result;
  running: boolean;
}

export function Mark({ state }: { state: 'Running' | 'Done' | 'Failed' | 'No result' }): VNode {
  return (
    <span class="mark" role="img" aria-label={state}>
      {(state === 'Done' || state === 'Failed') && <Icon name={state === 'Done' ? 'check' : 'cross'} />}
    </span>
  );
}

export function ToolRow({ feed, call, result, running }: Props): VNode {
  const hasDiff = result?.added !== undefined;
  const line = (
    <>
      <Mark state={result ? (result.failed ? 'Failed' : 'Done') : running ? 'Running' : 'No result'} />{' '}
      {/* The summary of an MCP call already names its server and tool. */}
      <b>
        <Text text={call.tool.startsWith('mcp__') ? 'MCP' : call.tool} />
      </b>{' '}
      <span class="subject">
        <Text
          text={
            `${call.summary} `.startsWith(`${call.tool} `) ? call.summary.slice(call.tool.length + 1) : call.summary
          }
        />
      </span>{' '}
      {hasDiff && (
        <span class="counts">
          <span class="good">+{result.added}</span> <span class="bad">-{result.removed}</span>
        </span>
      )}
    </>
  );
  return (
    <Fold line={line} boxed>
      {result?.subagentId && (
        <Row icon="sessions" title="Open the sub-agent’s feed" to={`${feed.route}/agents/${result.subagentId}`} />
      )}
      {!hasDiff && <Detail feed={feed} entry={call} />}
      {result && <Detail key={result.id} feed={feed} entry={result} />}
    </Fold>
  );
}
