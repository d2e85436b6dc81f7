import type { VNode } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { FeedDetail, FeedEntry } from '../../src/protocol/feed.ts';
import { Parts } from '../cards/parts.tsx';
import type { Reply } from '../connection/api.ts';
import { Pending } from '../ui/progress-of.tsx';
import { CopyButton } from './copy-button.tsx';
import type { Feed } from './feed.ts';
import { Output } from './output.tsx';

function drawn({ parts, output, images }: FeedDetail): VNode {
  return (
    <>
      <Parts parts={parts} risks={[]} />
      {output && (
        <div class="copyable">
          <CopyButton text={output} what="output" />
          <Output text={output} />
        </div>
      )}
      {output === '' && !images.length && <small>No output</small>}
      {images.map((image, index) => (
        <img key={index} src={image} alt={`Attachment ${index + 1}`} />
      ))}
    </>
  );
}

/** All of one entry, fetched when it is first shown. */
export function Detail({ feed, entry }: { feed: Feed; entry: FeedEntry }): VNode {
  const [reply, setReply] = useState<Reply<FeedDetail>>();
  useEffect(() => {
    if (!reply) feed.detail(entry).then(setReply);
  }, [reply]);
  return useMemo(() => {
    return reply?.ok ? drawn(reply.body) : <Pending problem={reply?.message} onRetry={() => setReply(undefined)} />;
  }, [reply]);
}
