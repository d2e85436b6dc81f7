import type { VNode } from 'preact';
import { Notice } from '../ui/notice.tsx';
import { terminalOf, useTerminals } from './use-terminals.ts';

/** What a card that needs the terminal offers a device with control. */
export default function CardLink({ sessionId }: { sessionId: string }): VNode {
  const { terminals } = useTerminals(sessionId);
  if (terminals && !terminalOf(sessionId, terminals)) {
    return (
      <Notice icon="info">
        This prompt needs the terminal. To answer such prompts from here, start the session in tmux or with{' '}
        <code>farhand run</code>.
      </Notice>
    );
  }
  return (
    <a class="button primary" href={`#/sessions/${encodeURIComponent(sessionId)}/terminal`}>
      Open the terminal
    </a>
  );
}
