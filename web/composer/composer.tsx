import type { VNode } from 'preact';
import type { FeedEntry } from '../../src/protocol/feed.ts';
import { withAttachments } from '../../src/protocol/files.ts';
import { LIMITS } from '../../src/protocol/limits.ts';
import type { Session } from '../../src/protocol/sessions.ts';
import { BlindWarning } from '../models/blind-warning.tsx';
import { may } from '../state/store.ts';
import { GLYPHS } from '../ui/glyphs.ts';
import { AddButton, Attachments } from './attachments.tsx';
import { Dictation } from './dictation.tsx';
import { changeDraft, draftOf } from './drafts.ts';
import { useKeyboardRoom } from './keyboard.ts';
import { Outgoing } from './outgoing.tsx';
import { NeedsControl, Reach } from './reach.tsx';
import { RoundButton } from './round-button.tsx';
import { send } from './sending.ts';
import { Shortcuts } from './shortcuts.tsx';
import { transfers, upload } from './uploads.ts';
import './composer.css';

function Box({ session }: { session: Session }): VNode {
  const { id } = session;
  const { text, files } = draftOf(id).value;
  const message = withAttachments(
    text,
    files.map(({ path }) => path),
  );
  const tooLong = message.length > LIMITS.textCharacters;
  // A failed upload holds the message back too, so that it never leaves without a file that it speaks of.
  const ready = message && !tooLong && !transfers.value.some(({ sessionId }) => sessionId === id);
  function submit(): void {
    if (!ready) return;
    changeDraft(id, () => ({ text: '', files: [] }));
    send(id, message);
  }
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || event.isComposing || event.shiftKey) return;
    // A phone's Enter is its only way to a new line.
    if (!event.ctrlKey && !event.metaKey && matchMedia('(pointer: coarse)').matches) return;
    event.preventDefault();
    submit();
  }
  function onPaste({ clipboardData }: ClipboardEvent): void {
    if (!clipboardData?.getData('text/plain')) for (const file of clipboardData?.files ?? []) upload(id, file);
  }
  return (
    <>
      <BlindWarning session={session} names={files.map(({ name }) => name)} />
      <Attachments sessionId={id} />
      <Shortcuts session={session} text={text} />
      {tooLong && <small role="alert">That is over {LIMITS.textCharacters} characters. Attach it as a file.</small>}
      <div class="box">
        <AddButton session={session} />
        <div>
          <textarea
            rows={Math.min(5, text.split('\n', 5).length + Math.floor(text.length / 30))}
            aria-label="Message"
            placeholder="Message"
            value={text}
            onInput={({ currentTarget }) => changeDraft(id, () => ({ text: currentTarget.value }))}
            onKeyDown={onKeyDown}
            onPaste={onPaste}
          />
          <Dictation sessionId={id} />
        </div>
        <RoundButton icon={GLYPHS.send} label="Send" filled disabled={!ready} onClick={submit} />
      </div>
    </>
  );
}

/** `entries` are the feed's, so that a message that it shows is not shown here too. */
export function Composer({ session, entries }: { session: Session; entries: FeedEntry[] }): VNode | null {
  useKeyboardRoom();
  const ended = session.status === 'ended';
  if (!ended && !session.capabilities.includes('message')) return null;
  const allowed = may('control');
  return (
    <div class="composer">
      <Outgoing session={session} entries={entries} />
      {allowed || ended ? <Reach session={session} /> : <NeedsControl />}
      {allowed && !ended && <Box session={session} />}
    </div>
  );
}
