import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { claudePrices } from '../../src/agents/claude/price-list.ts';
import { later } from '../support/clean-up.js';
import { prepareClaude } from '../support/real-claude.js';
import { run, started } from '../support/sandbox.js';
import { scriptedModel } from '../support/scripted-model.js';

/** A line written mid-stream keeps the opening output count, so that is already the final one here. */
const USUAL = {
  output_tokens: 50,
  input_tokens: 1100,
  cache_read_input_tokens: 23_000,
  cache_creation_input_tokens: 5000,
  cache_creation: { ephemeral_5m_input_tokens: 3700, ephemeral_1h_input_tokens: 1300 },
};
const USAGES = [USUAL, { ...USUAL, speed: 'fast' }, { ...USUAL, cache_read_input_tokens: 110_000 }];

test('the estimate agrees with Claude Code’s own for every listed model, and a resume or fork adds only what is new', async () => {
  const box = await started();
  const model = await scriptedModel();
  const env = {
    ...box.env,
    ...prepareClaude(box, model),
    DISABLE_COMPACT: '1',
    CLAUDE_CODE_DISABLE_LEGACY_MODEL_REMAP: '1',
  };
  const formats = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
  const claude = spawn('claude', ['-p', ...formats], { cwd: box.cwd, env });
  later(() => claude.kill());
  const lines = createInterface({ input: claude.stdout })[Symbol.asyncIterator]();
  async function send(message, awaited) {
    claude.stdin.write(`${JSON.stringify(message)}\n`);
    for (;;) {
      const answer = JSON.parse((await lines.next()).value);
      if (answer.type === awaited) return answer;
    }
  }
  let result;
  for (const name of claudePrices.listings.keys()) {
    const request = { subtype: 'set_model', model: name };
    await send({ type: 'control_request', request_id: name, request }, 'control_response');
    for (model.usage of USAGES)
      result = await send({ type: 'user', message: { role: 'user', content: 'Hi' } }, 'result');
  }
  claude.stdin.end();
  await once(claude, 'exit');

  const usage = async () => JSON.parse(await box.farhand('usage', '--json'));
  const before = await usage();
  const costs = (pairs) => Object.fromEntries(pairs.map(([name, cost]) => [name, Math.round(cost * 1e7)]));
  expect(before.models).toHaveLength(claudePrices.listings.size);
  expect(costs(before.models.map(({ model: name, cost }) => [name, cost]))).toEqual(
    costs(Object.entries(result.modelUsage).map(([name, { costUSD }]) => [name, costUSD])),
  );

  model.usage = { input_tokens: 1000, output_tokens: 50 };
  for (const more of [[], ['--fork-session']]) {
    await run('claude', ['-p', 'Again', '--model', 'opus', '--resume', result.session_id, ...more], {
      cwd: box.cwd,
      env,
    });
  }
  expect((await usage()).total.tokens - before.total.tokens).toBe(2 * 1050);
  const phone = await box.pair();
  expect((await phone.get('/api/history')).total).toBe(2);
  expect(await phone.get('/api/history/drift')).toMatchObject({ unknownTypes: [], unparsableLines: 0 });
});
