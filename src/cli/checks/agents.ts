import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { type AgentFinding, loadAgents } from '../../agents/known.ts';
import { PROBE_KEY } from '../../protocol/health.ts';
import { links } from '../link.ts';
import { ok, type Patient, problem, type Verdict } from './check.ts';

function roundTrip({ shell: program, command }: NonNullable<AgentFinding['probe']>): Promise<Verdict> {
  const [probe, began] = [JSON.stringify({ [PROBE_KEY]: randomUUID() }), performance.now()];
  return new Promise((resolve) => {
    const shell = execFile(program, ['-c', command], { timeout: 10_000, windowsHide: true }, (error, stdout) => {
      const took = Math.round(performance.now() - began);
      if (stdout === probe) return resolve(ok(`A test call came back in ${took} ms.`));
      if (error?.code === 'ENOENT') {
        return resolve(
          problem(
            `Hooks run in ${program}, which is missing.`,
            process.platform === 'win32' ? 'Install Git for Windows.' : 'Install it.',
          ),
        );
      }
      const fix = 'Run `farhand stop`, then `farhand start`, which writes the hook’s script anew.';
      resolve(problem('A test call through the installed hook did not come back.', fix));
    });
    shell.stdin?.on('error', () => {}).end(probe);
  });
}

export async function agents({ paths, daemon }: Patient): Promise<Verdict[]> {
  const each = [...(await loadAgents(async ({ setUp }) => (await setUp()).examine(paths))).values()];
  const hasOne = each.some(([first]) => first?.result === 'ok');
  // A relay has no agent of its own.
  if (each.every(([first]) => !first || first.absent) && (await links()).machines.length) return [];
  const verdicts = each.flat().map(async ({ absent, probe, ...finding }): Promise<Verdict> => {
    if (absent && hasOne) return { ...finding, result: 'note' };
    return probe && daemon ? { check: finding.check, ...(await roundTrip(probe)) } : finding;
  });
  return Promise.all(verdicts);
}
