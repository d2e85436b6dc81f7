import * as z from 'zod';
import { ROLES } from './roles.ts';

export const Device = z.object({ id: z.string(), name: z.string(), role: z.enum(ROLES), pairedAt: z.number() });
export type Device = z.infer<typeof Device>;

export const Pairing = z.object({ code: z.string().max(100), name: z.string().trim().max(100).optional() });
export type Pairing = z.infer<typeof Pairing>;
