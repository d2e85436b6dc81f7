import { expect, test, vi } from 'vitest';
import { Replies } from '../../src/channels/telegram/replies.ts';
import { memoryCore } from '../support/memory-core.js';

test('an agent’s summariser is not given another agent’s replies', async () => {
  const { core } = memoryCore({ summaries: { enabled: true, over: 5 } });
  const sent = [];
  const context = {
    core,
    api: { call: async () => ({ text: 'A long reply' }) },
    chat: {
      send: async (html) => sent.push(html),
      background: (work) => work.catch((error) => sent.push(error.stack)),
    },
    memory: { follows: () => true },
  };
  const summarise = vi.fn(async () => 'Short');
  const replies = new Replies(context, { agent: 'claude', models: [], summarise });
  for (const agent of ['codex', 'claude'])
    replies.hear({ id: agent, agent, project: 'shop', repliedAt: Date.now() + 1 });
  await expect.poll(() => sent).toEqual([expect.stringContaining('A long reply'), expect.stringContaining('Short')]);
  expect(summarise).toHaveBeenCalledOnce();
});
