import { randomUUID } from 'node:crypto';
import { FarhandError } from '../protocol/errors.ts';
import type { Core } from './core.ts';
import { maskedLine } from './mask.ts';
import type { Program } from './program.ts';
import { terminalNotice } from './requests.ts';
import type { Terminals } from './terminals.ts';
import { pause } from './typing.ts';

interface Starting {
  id: string;
  agent: string;
  name: string;
  terminalId: string;
  cwd: string;
  adopt?: Program['adopt'];
}

/** An agent that has drawn something, and has not reported in this long after, is asking the person something. */
const DIALOG_AFTER_MS = 1500;
const SURVIVES_MS = 500;
const SILENT_FOR_MS = 10_000;

/**
 * Stands in for a launched session until its agent reports in, which it does only after any start-up dialog.
 * `up` gives its real id, or undefined if it ended first. `shown` settles as soon as there is something to see.
 */
export function watchStart(
  core: Core,
  terminals: Terminals,
  { id, agent, name, terminalId, cwd, adopt }: Starting,
): { shown: Promise<string>; up: Promise<string | undefined> } {
  const { sessions, requests, helms } = core;
  const startedAt = Date.now();
  const standIn = { id, agent, cwd, capabilities: [], startedAt, activeAt: startedAt };
  const session = sessions.report({ ...standIn, status: 'idle' });
  const noticeId = randomUUID();
  let exit: { exitCode: number; screen: string } | undefined;
  void terminals.exited(terminalId).then((how) => (exit = how));

  async function watch(show: (id: string) => void, refuse: (error: Error) => void): Promise<string | undefined> {
    let [drawnAt, noticed] = [Infinity, false];
    for (; !exit; await pause(noticed ? 200 : 25)) {
      const realId = helms.inTerminal(terminalId) ?? (!adopt && helms.find(id) && id);
      // An agent can report in and then give up on its arguments.
      if (realId && Date.now() > Math.min(drawnAt + SURVIVES_MS, startedAt + SILENT_FOR_MS)) {
        requests.end(noticeId, 'desk');
        if (realId !== id) sessions.forget(id);
        show(realId);
        return realId;
      }
      const pane = terminals.pane(terminalId);
      // A terminal that has just closed has no screen, and ends this loop.
      if (pane) await adopt?.({ terminalId, pane, cwd }).catch(() => {});
      const screen = drawnAt === Infinity ? await pane?.screen().catch(() => undefined) : undefined;
      if (screen?.lines.some((line) => line.trim())) drawnAt = Date.now();
      if (noticed || Date.now() < Math.min(drawnAt + DIALOG_AFTER_MS, startedAt + SILENT_FOR_MS)) continue;
      const ask = terminalNotice(`${name} is asking something as it starts, such as whether to trust this folder.`);
      requests.open({ id: noticeId, session, ask, createdAt: Date.now() });
      noticed = true;
      show(id);
    }
    const said = exit.screen
      .trim()
      .split('\n')
      .filter((line) => line.trim())
      .slice(-3)
      .join(' ');
    const statusText = `${name} ended as it started, with exit code ${exit.exitCode}. ${maskedLine(said)}`.trim();
    requests.end(noticeId, 'withdrawn');
    sessions.report({ ...standIn, status: 'ended', statusText });
    refuse(new FarhandError('outside', statusText));
  }

  let up!: Promise<string | undefined>;
  const shown = new Promise<string>((resolve, reject) => {
    up = watch(resolve, reject);
  });
  return { shown, up };
}
