import { serve } from './loopback.js';

export const say = (text) => ({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
export const think = (text) => ({ type: 'reasoning', summary: [{ type: 'summary_text', text }] });
export const call = (name, input, namespace) => ({
  type: 'function_call',
  name,
  namespace,
  arguments: JSON.stringify(input),
});
/** Codex's models call most tools from a script. */
export const use = (tool, input) => ({
  type: 'custom_tool_call',
  name: 'exec',
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});
/** A command that asks to leave the sandbox. */
export const escalate = (cmd, more) =>
  use('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?', ...more });
export const patchText = (...lines) => ['*** Begin Patch', ...lines, '*** End Patch'].join('\n');

const USAGE = {
  input_tokens: 1000,
  input_tokens_details: { cached_tokens: 400 },
  output_tokens: 50,
  total_tokens: 1050,
};
let lastId = 0;

/**
 * A Responses API on loopback. Each call takes the next turn: a list of items, a function that gives one, or
 * `{ status }` for a failure. A sub-agent's calls take theirs from `subagent`.
 */
export async function scriptedResponses(turns = [], subagent = []) {
  const calls = [];
  const { url } = await serve(async (request, response, bytes) => {
    if (request.url !== '/v1/responses') return response.writeHead(404).end();
    const body = JSON.parse(bytes);
    // Codex asks for a title on the side.
    const aside = body.text?.format && [say('{"title":"A title"}')];
    if (!aside) calls.push(body);
    const next = aside || (request.headers['x-openai-subagent'] ? subagent : turns).shift();
    const turn = (typeof next === 'function' ? await next(body) : next) ?? [say('Done.')];
    if (turn.status) return response.writeHead(turn.status).end('Scripted failure');
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
    const id = `resp_${++lastId}`;
    response.setHeader('content-type', 'text/event-stream');
    send('response.created', { response: { id } });
    for (const item of turn)
      send('response.output_item.done', {
        item: { id: `item_${++lastId}`, call_id: item.name && `call_${lastId}`, ...item },
      });
    send('response.completed', { response: { id, usage: USAGE } });
    response.end();
  });
  const heard = (text) => calls.some(({ input }) => JSON.stringify(input).includes(JSON.stringify(text).slice(1, -1)));
  return { url, turns, calls, heard };
}
