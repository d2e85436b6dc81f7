import { links } from '../link.ts';
import { count } from '../output.ts';
import { note, ok, type Patient, problem, type Verdict } from './check.ts';

/** A hub's machine needs no address, phone or channel of its own. */
export const hasJoined = async (): Promise<boolean> => (await links()).hub !== null;

export async function link({ daemon }: Patient): Promise<Verdict[]> {
  if (!daemon) return [];
  const { hub, machines } = await links();
  if (hub?.online) return [ok(`Linked to ${hub.url} as ${hub.name}. The hub has the ${hub.role} role here.`)];
  if (hub?.problem) return [problem(hub.problem, 'If that hub is gone for good, run `farhand link remove`.')];
  if (hub) return [note(`Still connecting to ${hub.url}.`, 'Run `farhand doctor` again.')];
  const away = machines.filter(({ online }) => !online);
  const verdicts = away.map(({ name, lastSeen, problem: fault }) =>
    fault
      ? problem(`${name}: ${fault}`)
      : note(`${name} is offline, last seen ${new Date(lastSeen).toLocaleString()}.`, 'Run `farhand doctor` there.'),
  );
  const online = machines.length - away.length;
  return online ? [ok(`${count(online, 'linked machine')} online.`), ...verdicts] : verdicts;
}
