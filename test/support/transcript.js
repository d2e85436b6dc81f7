/** Entries in the shape of Claude Code's transcripts, for `playedSession().log`. */
let messages = 0;

const assistant = (block, more) => ({
  type: 'assistant',
  message: {
    id: `msg_${++messages}`,
    role: 'assistant',
    model: 'claude-opus-5-6',
    content: [block],
    usage: { input_tokens: 1200, output_tokens: 80 },
    ...more,
  },
});

export const prompt = (content) => ({ type: 'user', message: { role: 'user', content } });
export const reply = (text, more) => assistant({ type: 'text', text }, more);
export const thought = (thinking) => assistant({ type: 'thinking', thinking });
export const toolCall = (id, name, input, more) => assistant({ type: 'tool_use', id, name, input }, more);
export const toolResult = (id, content, toolUseResult, failed = false) => ({
  ...prompt([{ type: 'tool_result', tool_use_id: id, content, is_error: failed }]),
  toolUseResult,
});
export const turnEnd = (durationMs) => ({ type: 'system', subtype: 'turn_duration', durationMs });
