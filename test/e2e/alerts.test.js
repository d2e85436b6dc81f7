import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { realClaude } from '../support/real-claude.js';
import { lacksNtfy, press, realNtfy } from '../support/real-ntfy.js';
import { started } from '../support/sandbox.js';
import { bash, say, use } from '../support/scripted-model.js';

test.skipIf(lacksNtfy())('a prompt is allowed from ntfy, and “Finished” waits for background work', async () => {
  const ntfy = await realNtfy();
  const box = await started({
    config: { alerts: { delay: 0 }, ntfy: { server: ntfy.url, topic: 'story', buttons: true } },
  });
  const app = await ntfy.subscribe('story');
  const phone = await box.pair();
  const script = box.write('wait.sh', 'until [ -e finish ] || [ ! -e wait.sh ]; do sleep 0.1; done');
  const background = use('Bash', { command: `sh ${script}`, run_in_background: true });
  const turns = [[bash('touch allowed')], [background], [say('Left it running')], [say('All finished')]];
  const claude = await realClaude(box, turns, { args: ['--allowedTools', 'Bash(sh:*)'] });
  await claude.type('go');

  const alert = await app.alert('touch allowed');
  await press(alert, 'Allow');
  await expect.poll(() => box.has('allowed')).toBe(true);
  await app.cleared(alert);

  await phone.session(({ statusText }) => statusText?.includes('Left it running'));
  // Alerts leave in order, so once a later one is here, none is on its way for that turn.
  const other = playedSession(box);
  await other.tell('Stop', { last_assistant_message: 'Another session' });
  await app.alert('Another session');
  await other.tell('SessionEnd');
  box.write('finish', '');
  await app.alert('All finished');
  const told = app.events.filter(({ event }) => event === 'message').map(({ title, message }) => [title, message]);
  expect(told).toEqual([
    ['shop: Allow Bash?', 'touch allowed'],
    ['shop: Finished', 'Another session'],
    ['shop: Finished', 'All finished'],
  ]);
});
