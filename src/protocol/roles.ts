/** In rising order: each role can do all that those before it can. */
export const ROLES = ['watch', 'approve', 'control'] as const;
export type Role = (typeof ROLES)[number];

export function covers(role: Role, needed: Role): boolean {
  return ROLES.indexOf(role) >= ROLES.indexOf(needed);
}
