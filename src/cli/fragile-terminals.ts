import { createInterface } from 'node:readline/promises';
import { FarhandError } from '../protocol/errors.ts';
import type { Terminal } from '../protocol/terminals.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { callDaemon } from './daemon-client.ts';
import { count, table } from './output.ts';

export async function launchedTerminals(): Promise<Terminal[]> {
  return (await callDaemon<{ terminals: Terminal[] }>('GET', '/api/terminals?launched=true', undefined, 2000))
    .terminals;
}

/** Those that end with the daemon. One that is stopped or stuck cannot say, and must still be stoppable. */
export async function fragileTerminals(): Promise<Terminal[]> {
  const terminals = await launchedTerminals().catch(() => []);
  return terminals.filter(({ lasting, exitCode }) => !lasting && exitCode === undefined);
}

export const terminalRow = ({ title, cwd }: Terminal): string[] => [oneLine(title, 60), oneLine(cwd, 200)];

/** Throws unless there are no terminals to end, or the person agrees. */
export async function confirmEnding(doing: string, terminals: Terminal[], command: string): Promise<void> {
  if (!terminals.length) return;
  const warning = `${doing} ends ${count(terminals.length, 'terminal')}:\n${table(terminals.map(terminalRow), '  ')}`;
  if (!process.stdin.isTTY) throw new FarhandError('conflict', `${warning}\n\`${command} --force\` goes ahead.`);
  const prompt = createInterface(process.stdin, process.stderr);
  const answer = await prompt.question(`${warning}\nGo ahead? [y/N] `).finally(() => prompt.close());
  if (!/^y(es)?$/i.test(answer.trim())) throw new FarhandError('conflict', 'Nothing was changed.');
}
