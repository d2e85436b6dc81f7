import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { FeedEntry } from '../../src/protocol/feed.ts';
import { outcomeText } from '../../src/protocol/outcome-text.ts';
import Markdown from '../cards/markdown.tsx';
import { Icon } from '../ui/icon.tsx';
import { Notice } from '../ui/notice.tsx';
import { Facts } from '../ui/text.tsx';
import { duration, spentWords } from './amounts.ts';
import { CopyButton } from './copy-button.tsx';
import { Detail } from './detail.tsx';
import type { Feed } from './feed.ts';
import { Fold } from './fold.tsx';
import { Output } from './output.tsx';
import { TodoList, TodoProgress } from './todos.tsx';
import { type Result, ToolRow } from './tool-row.tsx';
import { Words } from './words.tsx';

interface Props {
  feed: Feed;
  entry: FeedEntry;
  result?: Result;
  running: boolean;
}

/** The way to a text's images, and to the whole of one that was cut short. */
function rest(feed: Feed, entry: FeedEntry & { more?: number; images?: number }): ComponentChildren {
  const { more, images } = entry;
  if (!more && !images) return null;
  const label = more
    ? `Show all (${more.toLocaleString('en')} more characters)`
    : images === 1
      ? '1 image'
      : `${images} images`;
  return (
    <Fold line={<span class="label">{label}</span>} boxed>
      <Detail feed={feed} entry={entry} />
    </Fold>
  );
}

function notice({ tone, text }: Extract<FeedEntry, { type: 'notice' }>): VNode {
  if (tone === 'error')
    return (
      <Notice icon="warning">
        <Words text={text} />
      </Notice>
    );
  if (tone !== 'output')
    return (
      <p class="rule">
        <span>
          <Words text={text} />
        </span>
      </p>
    );
  const line = (
    <>
      <Icon name="terminal" />
      <span class="label">Command output</span>
    </>
  );
  return (
    <Fold line={line} boxed>
      <Output text={text} />
    </Fold>
  );
}

function content({ feed, entry, result, running }: Props): ComponentChildren {
  switch (entry.type) {
    case 'prompt':
      return (
        <div class="bubble">
          <p>
            <Words text={entry.text} />
          </p>
          {rest(feed, entry)}
        </div>
      );
    case 'thinking':
      return (
        <Fold
          line={
            <>
              <Icon name="question" />
              <span class="label">Thinking</span>
            </>
          }
        >
          <Markdown text={entry.text} />
          {rest(feed, entry)}
        </Fold>
      );
    case 'reply':
      return (
        <>
          <Markdown text={entry.text} />
          {entry.more ? rest(feed, entry) : <CopyButton text={entry.text} what="reply" />}
        </>
      );
    case 'tool':
      return <ToolRow feed={feed} call={entry} result={result} running={running} />;
    case 'result':
      return null;
    case 'todos':
      return (
        <Fold line={<TodoProgress todos={entry.todos} />}>
          <TodoList todos={entry.todos} />
        </Fold>
      );
    case 'notice':
      return notice(entry);
    case 'turn':
      return (
        <p class="rule">
          <Facts
            items={[`Worked for ${duration(entry.durationMs)}`, ...(entry.spent ? spentWords(entry.spent) : [])]}
          />
        </p>
      );
    case 'decision': {
      const { outcome } = entry;
      return (
        <p class="verdict" data-result={outcome.result}>
          <Icon name={outcome.by ? 'phone' : 'desk'} />
          <span class="clamp">
            <Facts
              items={[
                <b key="how">
                  <Words text={outcomeText(outcome)} />
                </b>,
                outcome.detail,
                outcome.summary || outcome.title,
              ]}
            />
          </span>
        </p>
      );
    }
  }
}

/** One row of a feed. It is drawn once, however often the rows around it change. */
export function Entry(props: Props): VNode {
  const { entry, result, running } = props;
  return useMemo(
    () => (
      <div class="entry" data-type={entry.type}>
        {content(props)}
      </div>
    ),
    [result?.id, running, entry.type === 'turn' && entry.spent],
  );
}
