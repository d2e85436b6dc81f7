import * as z from 'zod';

const seconds = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(86_000).default(fallback);

export const Config = z.strictObject({
  port: z.int().min(0).max(65_535).default(4271),
  host: z.string().default(''),
  allowedHosts: z.array(z.string()).default([]),
  controlOnLan: z.boolean().default(false),
  approvals: z.boolean().default(true),
  approvalWait: seconds(0),
  away: z.boolean().default(false),
  stallAfter: seconds(300),
});
export type Config = z.infer<typeof Config>;
