import { expect } from 'vitest';
import { playedSession } from '../support/hook-caller.js';

export const SILENT = { code: 0, stdout: '', stderr: '' };

/** Plays one approval from the hook to the phone and back. */
export async function expectApproval(box, phone, command, session = playedSession(box)) {
  const hook = session.ask('Bash', { command });
  const card = await phone.card(({ summary }) => summary === command);
  expect((await phone.decide(card, { action: 'allow' })).status).toBe(200);
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
}

/** For `expect.poll`: all that the phone is warned of. */
export const warningsOf = (phone) => async () =>
  (await phone.get('/api/snapshot')).state.warnings.map(({ text }) => text).join('\n');

export const decisionsOn = async (box) =>
  (await box.farhand('audit', '--format', 'jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .flatMap(({ result, summary }) => (result === 'allowed' ? summary : []))
    .sort();
