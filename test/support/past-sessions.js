import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { playedSession } from './hook-caller.js';

export const DAY_MS = 86_400_000;

/** Writes the transcript of a session that ran at `at`, without any hook. */
export function pastSession(box, entries, { project = 'shop', at = Date.now(), id = randomUUID(), ...fields } = {}) {
  const session = playedSession(box, { cwd: join(box.home, project), id });
  const timestamp = new Date(at).toISOString();
  session.log(...entries.map((entry) => ({ timestamp, ...fields, ...entry })));
  return session;
}

/** For `reply`: a model call that cost this many dollars on the default model. */
export const costing = (dollars, more) => ({ usage: { input_tokens: dollars * 250_000, output_tokens: 0 }, ...more });
