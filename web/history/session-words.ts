import type { Role } from '../../src/protocol/roles.ts';
import type { Session } from '../../src/protocol/sessions.ts';
import { may } from '../state/store.ts';

export const titleOf = ({ name, title, project }: Session): string => name ?? title ?? `New session in ${project}`;

/** Without its date, or the agent's own name in front. */
export const modelOf = ({ agent, model }: Session): string | undefined =>
  model?.slice(model.startsWith(`${agent}-`) ? agent.length + 1 : 0).replace(/-\d{8}$/, '');

/** What Farhand can do for a running session from this device. */
export function abilities({ id, capabilities, route }: Session): string {
  const atOnce = route !== 'none' && route !== 'turn-end';
  const offers = (what: Session['capabilities'][number], role: Role): boolean =>
    capabilities.includes(what) && may(role, id);
  const verbs = [
    offers('approve', 'approve') && 'approve',
    offers('stop', 'approve') && 'stop',
    offers('message', 'control') && route !== 'none' && (atOnce ? 'message' : 'message after this turn'),
  ].filter((verb) => verb !== false);
  return verbs.length ? `From here: ${verbs.join(', ')}` : 'From here: watch only';
}
