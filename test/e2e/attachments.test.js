import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withAttachments } from '../../src/protocol/files.ts';
import { OLDEST_CLAUDE } from '../support/programs.js';
import { realClaude } from '../support/real-claude.js';
import { ROOT, started } from '../support/sandbox.js';
import { gate, say, use } from '../support/scripted-model.js';

const PICTURE = readFileSync(join(ROOT, 'web/public/icons/icon-192.png'));
const upload = async (phone, name, bytes) =>
  (await phone.call('POST', `/api/uploads?name=${name}`, bytes, { 'content-type': 'image/png' })).body.file.path;
const sawPicture = ({ calls }) => JSON.stringify(calls.at(-1)?.body.messages ?? '').includes('"type":"image"');

test.each([undefined, OLDEST_CLAUDE])(
  'typed attachments reach the model with no prompt (version %s)',
  async (claudeVersion) => {
    const box = await started({ claudeVersion, name: 'my home' });
    const phone = await box.pair('control');
    const { model } = await realClaude(box, []);
    const session = await phone.session(({ route }) => route === 'typed');
    const paths = [await upload(phone, 'notes.txt', 'the total is off'), await upload(phone, 'shot.png', PICTURE)];
    await (await phone.send(session, withAttachments('Look', paths))).comesTo('delivered');
    await expect.poll(() => model.calls).toHaveLength(1);
    expect([model.heard('the total is off'), sawPicture(model), model.heard(paths[1])]).toEqual([true, true, true]);
  },
);

test('a relayed attachment is read once that is allowed', async () => {
  const box = await started();
  const phone = await box.pair('control');
  const path = await upload(phone, 'shot.png', PICTURE);
  const busy = gate();
  const claude = await realClaude(box, [() => busy, [use('Read', { file_path: path })]], {
    wrap: ['env', '-u', 'TMUX', '-u', 'TMUX_PANE'],
  });
  await claude.type('go');
  await phone.send(await phone.session(({ route }) => route === 'turn-end'), withAttachments('', [path]));
  busy.open([say('Ready')]);
  await phone.decide(await phone.card(), { action: 'allow' });
  await expect.poll(() => sawPicture(claude.model)).toBe(true);
  expect(claude.model.heard(`Attached file: \`${path}\``)).toBe(true);
});
