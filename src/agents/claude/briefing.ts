import type { HookLine } from '../../core/agent.ts';
import type { Briefings } from '../../core/briefings.ts';
import type { Payload } from './payload.ts';

/** Takes the hooks that can add context: a prompt, and the new start after a compaction. */
export function brief(briefings: Briefings, payload: Payload, line: HookLine): boolean {
  const { hook_event_name: hookEventName, session_id: id, agent_id: agentId } = payload;
  if (agentId) return false;
  const wrap = (text: string): object => ({
    // Claude Code marks hook text with this tag, which a note must not be able to close.
    hookSpecificOutput: { hookEventName, additionalContext: text.replace(/<(?=\/?system-reminder)/gi, '‹') },
  });
  void briefings.offer(id, line, wrap, payload.source === 'compact');
  return true;
}
