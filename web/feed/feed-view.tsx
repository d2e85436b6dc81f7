import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { FeedEntry } from '../../src/protocol/feed.ts';
import Markdown from '../cards/markdown.tsx';
import { staleSince } from '../connection/live.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Empty, Notice } from '../ui/notice.tsx';
import { Pending } from '../ui/progress-of.tsx';
import { Entry } from './entry.tsx';
import { type Feed, keyOf } from './feed.ts';
import { ReadingPlace } from './reading-place.ts';
import type { Result } from './tool-row.tsx';
import './feed.css';

/** Only this many rows are in the page at once. They move on by `STEP` when the reader is `NEAR` pixels from an edge. */
const DRAWN = 150;
const STEP = 10;
const NEAR = 900;

interface Props {
  feed: Feed;
  /** Whether the agent is in a turn, so that a call with no result is still running. */
  busy: boolean;
  draft?: string;
  /** Out of sight, keeping its place. */
  covered?: boolean;
}

function arrange(entries: FeedEntry[], from: number): { rows: FeedEntry[]; results: Map<string, Result> } {
  const results = new Map<string, Result>();
  for (const entry of entries) if (entry.type === 'result') results.set(entry.callId, entry);
  return { results, rows: entries.filter(({ type, at }) => type !== 'result' && at >= from) };
}

/** What stands above the first row: why there is nothing older, or that it is on its way. */
function Start({ feed, cut, empty }: { feed: Feed; cut: boolean; empty: boolean }): VNode | null {
  const problem = feed.olderProblem.value;
  if (problem && !cut) return <Pending problem={problem} onRetry={() => feed.loadOlder()} />;
  if (cut) {
    const action = (
      <Button look="quiet" onClick={() => feed.showFrom(0)}>
        Show all
      </Button>
    );
    return (
      <Notice icon="clock" action={action}>
        Earlier entries are hidden.
      </Notice>
    );
  }
  if (!feed.page.value && staleSince.value)
    return <Notice icon="clock">The conversation loads when your computer is in reach again.</Notice>;
  if (feed.page.value?.cursor !== null) return feed.refusal.value ? null : <p class="loading">Loading…</p>;
  return empty ? (
    <Empty icon="sessions" title="Nothing here yet">
      Prompts, replies and tool calls appear as they happen.
    </Empty>
  ) : null;
}

export function FeedView({ feed, busy, draft, covered }: Props): VNode {
  const box = useRef<HTMLElement>(null);
  const place = useRef<ReadingPlace>(null);
  /** The key of the first row drawn, while the view is not following the newest. */
  const [first, setFirst] = useState<string>();
  const [away, setAway] = useState(false);
  const [page, from] = [feed.page.value, feed.from.value];
  const { rows, results } = useMemo(() => arrange(page?.entries ?? [], from), [page, from]);
  const cut = (page?.entries[0]?.at ?? from) < from;
  const held = useMemo(() => (first ? rows.findIndex((row) => keyOf(row) === first) : -1), [rows, first]);
  const start = held === -1 ? Math.max(0, rows.length - DRAWN) : held;
  const lastDrawn = start + DRAWN >= rows.length;
  const stepped = useRef(false);
  const turnStart = rows.findLastIndex(({ type }) => type === 'turn');
  // The finished reply can arrive just before its draft is taken away.
  const last = rows.at(-1);
  const finished = draft && last?.type === 'reply' && last.text.includes(draft.trim());

  function review(): void {
    const reader = place.current;
    if (!reader || !box.current) return;
    if (first && held === -1) reader.toEnd();
    reader.keep(lastDrawn);
    const wanted = reader.above < NEAR && start > 0 ? -STEP : reader.below < NEAR && !lastDrawn ? STEP : 0;
    // One step a frame, so that a fling never adds up to a long task.
    const step = stepped.current || reader.following ? 0 : wanted;
    if (step) {
      stepped.current = true;
      requestAnimationFrame(() =>
        setTimeout(() => {
          stepped.current = false;
          latestReview.current();
        }),
      );
    }
    const row = reader.following ? undefined : rows[Math.max(0, start + step)];
    setFirst(row && keyOf(row));
    setAway(!reader.following && !(reader.atEnd && lastDrawn));
    if (start === 0 && reader.above < NEAR && !cut && !feed.olderProblem.value) feed.loadOlder();
  }
  const latestReview = useRef(review);
  latestReview.current = review;

  useLayoutEffect(() => feed.follow(), [feed]);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const reader = new ReadingPlace(element);
    place.current = reader;
    const observer = new ResizeObserver(() => latestReview.current());
    for (const watched of [element, ...element.children]) observer.observe(watched);
    // Before the row reacts, so that opening it does not count as news to be followed.
    const onToggle = ({ target }: Event): void => {
      const toggle = (target as Element).closest('[aria-expanded]');
      const row = toggle?.closest('.entry');
      if (!toggle || !row) return;
      const opening = toggle.getAttribute('aria-expanded') === 'false';
      reader.following = false;
      requestAnimationFrame(() => (opening ? reader.reveal(row) : reader.atEnd && reader.toEnd()));
    };
    element.addEventListener('click', onToggle, true);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(review);

  function jump(): void {
    place.current?.toEnd();
    setFirst(undefined);
    setAway(false);
  }

  // The shell has its own bar for when the whole connection is down.
  const warning =
    feed.refusal.value ?? (feed.stale.value && !staleSince.value && 'Reconnecting… This feed may be out of date.');
  return (
    <div class="feed" inert={covered}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it */}
      <section ref={box} aria-label="Feed" tabIndex={0} onScroll={review}>
        <div class="entries">
          {start === 0 && <Start feed={feed} cut={cut} empty={!rows.length && !draft} />}
          {rows.slice(start, start + DRAWN).map((entry, index) => {
            const result = entry.type === 'tool' ? results.get(entry.callId) : undefined;
            const running = entry.type === 'tool' && !result && busy && start + index > turnStart;
            return <Entry key={keyOf(entry)} feed={feed} entry={entry} result={result} running={running} />;
          })}
          {lastDrawn && draft && !finished && (
            <div class="entry draft" data-type="reply">
              <Markdown text={draft} />
            </div>
          )}
        </div>
      </section>
      <div role="status">{warning && <p class="feed-warning">{warning}</p>}</div>
      {away && (
        <button type="button" class="jump" onClick={jump}>
          <Icon name="next" />
          Jump to latest
        </button>
      )}
    </div>
  );
}
