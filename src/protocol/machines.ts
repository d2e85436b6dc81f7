import type { Role } from './roles.ts';

/** A computer that is linked to this hub. */
export interface Machine {
  id: string;
  /** Unique on the hub. */
  name: string;
  online: boolean;
  /** When it last came or went. */
  lastSeen: number;
  /** The most that it lets the hub do. */
  role: Role;
  version: string;
  /** Why its link was refused or cut. */
  problem?: string;
}

/** On a hub, what belongs to a linked machine has that machine's id before its own. */
export const hubId = (machineId: string, id: string): string => `${machineId}~${id}`;

/** On a machine, the id of a device that acts through the hub starts with this. */
export const VIA_HUB = 'hub:';

/** A project’s name, with its machine’s if that is a linked one. */
export const placeOf = ({ id, project, machine }: { id: string; project: string; machine: string }): string =>
  ownerOf(id) ? `${project} on ${machine}` : project;

export const ownerOf = (id: string): string | undefined => /^([0-9a-f]{8})~/.exec(id)?.[1];

export const ownId = (id: string): string => (ownerOf(id) ? id.slice(id.indexOf('~') + 1) : id);
