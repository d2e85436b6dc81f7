import type { Session } from '../../src/protocol/sessions.ts';

export const titleOf = ({ name, title, project }: Session): string => name ?? title ?? `New session in ${project}`;

export const modelOf = ({ model }: Session): string | undefined => model?.replace(/^claude-|-\d{8}$/g, '');

/** What Farhand can do for a running session, whatever this device's role is. */
export function abilities({ capabilities, route }: Session): string {
  const atOnce = route !== 'none' && route !== 'turn-end';
  const verbs = [
    capabilities.includes('approve') && 'approve',
    capabilities.includes('stop') && 'stop',
    capabilities.includes('message') && route !== 'none' && (atOnce ? 'message' : 'message after this turn'),
  ].filter((verb) => verb !== false);
  return verbs.length ? `From here: ${verbs.join(', ')}` : 'From here: watch only';
}
