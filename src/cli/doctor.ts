import type { Finding } from '../protocol/health.ts';
import { farhandPaths } from '../system/paths.ts';
import { agents } from './checks/agents.ts';
import { type Check, problem } from './checks/check.ts';
import { link } from './checks/link.ts';
import { config, running, service, warnings } from './checks/own.ts';
import { addresses, alerts, devices } from './checks/reach.ts';
import { telegram } from './checks/telegram.ts';
import { transcripts } from './checks/transcripts.ts';
import { daemonStatus } from './daemon-client.ts';
import { bold, count, printJson, table } from './output.ts';

/** By name, in the order shown. A feature that can break adds its check here. */
const CHECKS: Record<string, Check> = {
  Daemon: running,
  Config: config,
  Agents: agents,
  Transcripts: transcripts,
  Address: addresses,
  Devices: devices,
  Link: link,
  Alerts: alerts,
  Telegram: telegram,
  Service: service,
  Warning: warnings,
};

const SIGNS = { ok: '✓', note: '·', problem: '✗' } as const;

export async function examine(): Promise<Finding[]> {
  const patient = { paths: farhandPaths(), daemon: await daemonStatus().catch(() => undefined) };
  const findings = Object.entries(CHECKS).map(async ([check, run]) => {
    const verdicts = await (async () => run(patient))().catch((error: Error) => [problem(error.message)]);
    return verdicts.map((verdict) => ({ check, ...verdict }));
  });
  const all = (await Promise.all(findings)).flat();
  // The daemon warns of some things that a check has found too.
  const repeats = ({ check, text }: Finding): boolean =>
    check === 'Warning' && all.some((other) => other.check !== check && other.fix && text.includes(other.text));
  return all.filter((finding) => !repeats(finding));
}

export async function doctor({ json }: { json?: boolean }): Promise<void> {
  const checks = await examine();
  const problems = checks.filter(({ result }) => result === 'problem').length;
  if (problems > 0) process.exitCode = 1;
  if (json) return printJson({ ok: problems === 0, checks });
  const rows = checks.flatMap(({ check, result, text, fix }) => [
    [`${SIGNS[result]} ${check}`, text],
    ...(fix ? [['', `→ ${fix}`]] : []),
  ]);
  console.log(`${table(rows)}\n\n${bold(problems ? `${count(problems, 'problem')} found.` : 'No problems found.')}`);
}
