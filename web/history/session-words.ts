import type { Role } from '../../src/protocol/roles.ts';
import type { Session } from '../../src/protocol/sessions.ts';
import { may } from '../state/store.ts';

export const titleOf = ({ name, title, project }: Session): string => name ?? title ?? `New session in ${project}`;

export const modelOf = ({ model }: Session): string | undefined => model?.replace(/^claude-|-\d{8}$/g, '');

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
