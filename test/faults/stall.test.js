import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { expect, test } from 'vitest';
import { dial } from '../../hooks/private-socket.ts';
import { CALL_HEADER, readLaunch } from '../../hooks/run-folder.ts';
import { spool } from '../../hooks/spool.ts';
import { started } from '../support/sandbox.js';

// The bridge's part is played here, since a stall cannot be timed to fall between an answer and its receipt.
test('a receipt that a stalled daemon did not take still confirms the tap', async () => {
  const box = await started();
  const [phone, run] = [await box.pair(), `${box.data}/run`];
  const header = btoa(JSON.stringify({ id: 'request-1', at: Date.now(), env: {} }));
  const socket = await dial(run, readLaunch(run));
  const headers = { 'content-type': 'application/json', [CALL_HEADER]: header };
  const call = request({ method: 'POST', path: '/hooks/claude/ask', headers, createConnection: () => socket });
  const asked = { hook_event_name: 'PermissionRequest', tool_name: 'Bash', tool_input: { command: 'make' } };
  const [response] = await once(call.end(JSON.stringify({ session_id: 's', cwd: box.cwd, ...asked })), 'response');
  const lines = createInterface(response).on('error', () => {});
  const answer = new Promise((resolve) => lines.on('line', (line) => line && resolve(JSON.parse(line))));

  const tap = phone.decide(await phone.card(), { action: 'allow' });
  spool(run, '/receipts', header, Buffer.from(JSON.stringify((await answer).receipt)));
  call.destroy();
  expect((await tap).status).toBe(200);
  expect(box.audit().filter(({ type }) => type === 'decision')).toMatchObject([{ result: 'allowed' }]);
});
