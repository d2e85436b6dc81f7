import { serve } from './loopback.js';

export const say = (text) => ({ type: 'text', text });
export const think = (thinking) => ({ type: 'thinking', thinking });
export const use = (name, input) => ({ type: 'tool_use', name, input });
export const bash = (command, description) => use('Bash', { command, description });
/** Two turns: writing the plan to the file that Claude Code names, and asking for its approval. */
export const propose = (plan) => [
  (body) => [
    use('Write', { file_path: JSON.stringify(body.messages).match(/\/[^\s"`]+\/plans\/[\w-]+\.md/)[0], content: plan }),
  ],
  [use('ExitPlanMode', {})],
];
/** In place of a turn's blocks: the call fails with this HTTP status. */
export const fail = (status) => ({ status });

const ERRORS = { 401: 'authentication_error', 429: 'rate_limit_error', 529: 'overloaded_error' };
let lastId = 0;

async function stream(response, model, blocks, reported) {
  const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.setHeader('content-type', 'text/event-stream');
  const usage = { input_tokens: 1000, output_tokens: 1, ...reported };
  send('message_start', {
    message: { id: `msg_${++lastId}`, type: 'message', role: 'assistant', model, content: [], usage },
  });
  for (const [index, { type, name, input, text, thinking }] of blocks.entries()) {
    const start = (block) => send('content_block_start', { index, content_block: { type, ...block } });
    const add = (delta) => send('content_block_delta', { index, delta });
    if (type === 'tool_use') {
      start({ id: `toolu_${++lastId}`, name, input: {} });
      add({ type: 'input_json_delta', partial_json: JSON.stringify(input) });
    } else if (type === 'thinking') {
      start({ thinking: '' });
      add({ type: 'thinking_delta', thinking });
      add({ type: 'signature_delta', signature: 'c2lnbmVk' });
    } else {
      start({ text: '' });
      // A list of pieces, some of them promises, lets a test hold a reply half way.
      for (const piece of [text].flat()) add({ type: 'text_delta', text: await piece });
    }
    send('content_block_stop', { index });
  }
  const stop = blocks.some(({ type }) => type === 'tool_use') ? 'tool_use' : 'end_turn';
  send('message_delta', { delta: { stop_reason: stop }, usage: { output_tokens: 50 } });
  send('message_stop');
  response.end();
}

/**
 * A Messages API on loopback. Each agent call takes the next turn: a list of blocks, or a function that gives one.
 * A conversation whose first message contains a key of `threads`, such as a sub-agent's, takes its turns from there.
 */
export async function scriptedModel(turns = [], threads = {}) {
  const calls = [];
  const received = [];
  const { url, close } = await serve(async (request, response, bytes) => {
    received.push({ url: request.url, headers: request.headers, text: String(bytes) });
    const json = (status, body) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (!/^\/v1\/messages(\?|$)/.test(request.url)) return json(200, { input_tokens: 1 });
    const body = JSON.parse(bytes);
    // Claude Code tries out a model's name with one call that does not stream.
    const probe = { type: 'message', content: [say('Hi')], usage: { input_tokens: 0, output_tokens: 0 } };
    if (!body.stream && !body.tools?.length) return json(200, { ...probe, model: body.model });
    if (!body.tools?.length) return stream(response, body.model, [say('Done.')]);
    calls.push({ at: performance.now(), headers: request.headers, body });
    const opening = JSON.stringify(body.messages[0]);
    const next = (Object.entries(threads).find(([key]) => opening.includes(key))?.[1] ?? turns).shift();
    const turn = (typeof next === 'function' ? await next(body) : next) ?? [say('Done.')];
    if (!turn.status) return stream(response, body.model, turn, model.usage);
    json(turn.status, {
      type: 'error',
      error: { type: ERRORS[turn.status] ?? 'api_error', message: 'Scripted failure' },
    });
  });
  const heard = (text) =>
    calls.some(({ body }) => JSON.stringify(body.messages).includes(JSON.stringify(text).slice(1, -1)));
  /** Setting `usage` changes the token counts that agent calls report. */
  const model = { url, close, turns, calls, received, heard, usage: {} };
  return model;
}

/** A promise that a test opens when a turn may go on. */
export function gate() {
  let open;
  return Object.assign(new Promise((resolve) => (open = resolve)), { open });
}
