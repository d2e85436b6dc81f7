import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { structuredPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyChunks, parsePatch } from '../../src/agents/codex/patch.ts';
import { askFor } from '../../src/agents/codex/prompt.ts';
import { codexFormat } from '../../src/agents/codex/transcript-format.ts';
import { scratchFolder } from '../support/scratch-folder.js';
import { patchText } from '../support/scripted-responses.js';

const text = (lines) => lines.map((line) => `${line}\n`).join('');
const card = (cwd, ...lines) =>
  askFor('apply_patch', { command: patchText(...lines) }, { project: cwd, cwd, patchFolder: cwd });

test('a patch made from two texts turns the first into the second', () => {
  const lines = fc.uniqueArray(
    fc.nat(40).map((n) => `é ${n}`),
    { minLength: 1 },
  );
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const { hunks } = structuredPatch('', '', text(before), text(after), '', '', { context: 1 });
      const [file] = parsePatch(patchText('*** Update File: a b', ...hunks.flatMap((hunk) => ['@@', ...hunk.lines])));
      expect(applyChunks(text(before), file.chunks)).toBe(text(after));
    }),
  );
});

test('an anchor or the end of the file picks among equal lines', () => {
  const apply = (...lines) =>
    applyChunks('x\nmark\nx\nx\n', parsePatch(patchText('*** Update File: a', ...lines))[0].chunks);
  expect(apply('@@ mark', '-x', '+y')).toBe('x\nmark\ny\nx\n');
  expect(apply('-x', '+y', '*** End of File')).toBe('x\nmark\nx\ny\n');
  expect(apply('@@ nowhere', '-x')).toBeUndefined();
});

test('a card hides nothing of a patch that is odd, does not fit, or moves a file out of the project', () => {
  const cwd = scratchFolder();
  writeFileSync(join(cwd, 'a'), 'one\r\ntwo\r\n');
  for (const odd of [
    ['*** Update File: a', '  *** Delete File: b'],
    ['*** Delete File: a', '*** Add File: ./a', '+x'],
    ['?'],
  ])
    expect(card(cwd, ...odd).parts.at(-1)).toMatchObject({ name: 'Patch', text: patchText(...odd) });
  expect(card(cwd, '*** Update File: a', '-three', '+3').parts).toMatchObject([
    { text: expect.stringContaining('does not match') },
    { hunks: [{ lines: ['-three', '+3'] }] },
  ]);
  const move = card(cwd, '*** Update File: a', '*** Move to: /etc/moved', '-two', '+2');
  expect(move.parts[0].hunks[0].lines).toEqual([' one', '-two', '+2']);
  expect(move.risks).toMatchObject([{ kind: 'outside-project', part: 2 }]);
});

test('no line of a rollout makes its reader throw', () => {
  const format = codexFormat(() => undefined);
  const type = fc.constantFrom('UserMessage', 'Reasoning', 'CommandExecution', 'FileChange', 'McpToolCall');
  const fields = fc.dictionary(fc.constantFrom('content', 'command', 'changes', 'result', 'arguments'), fc.jsonValue());
  fc.assert(
    fc.property(type, fields, (type, fields) => {
      const line = Buffer.from(
        JSON.stringify({ type: 'event_msg', payload: { type: 'item_completed', item: { ...fields, type } } }),
      );
      for (const index of format.feed(line).contents.keys()) expect(format.detail(line, index)).toHaveProperty('parts');
      expect(format.spend(line)).toBeUndefined();
    }),
  );
});
