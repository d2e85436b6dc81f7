import { isGroup } from '../../protocol/config-keys.ts';
import { FarhandError } from '../../protocol/errors.ts';
import { hubId, VIA_HUB } from '../../protocol/machines.ts';

/** A linked machine, as the hub knows it. */
export interface Origin {
  id: string;
  name: string;
  /** What to add to its times to get the hub's. */
  skewMs: number;
}

const REFERENCE = /^(session|guest|request|terminal)Ids?$/;
/** Where an `id` names something that routes address by it alone. Other ids count only within one of these. */
const ADDRESSED = /^(|pinned|(session|request|terminal)s?)$/;
const TIME = /^at$|[a-z]At$/;
/** Clients put ids in addresses, where these could lead to another route. */
const UNSAFE_ID = /\.\.|%2e|[?#\\\p{C}]|^.{300}/iu;

/** JSON from a machine in the hub's terms. Whatever ids or name it claims, they come out as its own. */
export function translate(value: unknown, origin: Origin, key = '', parent = ''): unknown {
  if (key === 'machine') return origin.name;
  if (typeof value === 'number' && TIME.test(key)) return value + origin.skewMs;
  const addressed = REFERENCE.test(key) || (key === 'id' && ADDRESSED.test(parent));
  if (Array.isArray(value) && (key.endsWith('s') || !addressed))
    return value.map((item) => translate(item, origin, key, parent));
  if ((addressed || key === 'id' || key === 'subagentId') && value !== null) {
    if (typeof value === 'object' || UNSAFE_ID.test(String(value)))
      throw new FarhandError('invalid', 'It holds an id that is not valid.');
    if (parent === 'by' && String(value).startsWith(VIA_HUB)) return String(value).slice(VIA_HUB.length);
    return addressed ? hubId(origin.id, String(value)) : value;
  }
  if (!isGroup(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, translate(inner, origin, name, key)]));
}
