import * as z from 'zod';
import { Expose } from './expose.ts';
import { Presets } from './launch.ts';
import { BudgetLimits, Fallback, Profile, ProfileName, ScanPorts } from './profiles.ts';
import { BotToken } from './telegram.ts';
import { VaultConfig } from './vault.ts';

const seconds = (fallback: number): z.ZodDefault<z.ZodNumber> => z.number().min(0).max(86_000).default(fallback);
const on = z.boolean().default(true);
const off = z.boolean().default(false);
const text = z.string().trim().default('');
const address = (fallback = ''): z.ZodDefault<z.ZodString> =>
  z
    .string()
    .trim()
    .refine((url) => !url || (/^https?:\/\//i.test(url) && URL.canParse(url)), 'must start with http:// or https://')
    .default(fallback);

const Alerts = z.strictObject({
  delay: seconds(5),
  remind: seconds(300),
  quiet: z
    .string()
    .regex(/^(([01]?\d|2[0-3]):[0-5]\d-([01]?\d|2[0-3]):[0-5]\d)?$/, 'must look like 22:00-07:00')
    .default(''),
  summary: on,
  request: on,
  question: on,
  plan: on,
  terminal: on,
  done: on,
  failed: on,
  stalled: on,
});

const Ntfy = z.strictObject({
  server: address('https://ntfy.sh'),
  topic: z
    .string()
    .regex(/^[\w-]{0,64}$/, 'takes up to 64 letters, digits, - and _')
    .default(''),
  token: text,
  buttons: off,
});

const Bark = z.strictObject({
  server: address('https://api.day.app'),
  key: text,
  encryptionKey: z
    .string()
    .regex(/^([ -~]{16}|[ -~]{24}|[ -~]{32})?$/, 'must be 16, 24 or 32 characters')
    .default(''),
  cipher: z.enum(['gcm', 'cbc']).default('gcm'),
});

const Telegram = z.strictObject({
  token: BotToken.default(''),
  userId: z.int().min(0).default(0),
  apiRoot: address('https://api.telegram.org'),
});

const Summaries = z.strictObject({
  enabled: off,
  over: z.int().min(0).default(1500),
  model: z
    .string()
    .regex(/^[^\s\p{C}]{0,200}$/u, 'is not a model’s name')
    .default(''),
  baseUrl: address(),
  apiKey: text,
});

const Link = z.strictObject({
  /** Proxies that may vouch for HTTPS, besides those on loopback. */
  trustedProxies: z
    .array(z.union([z.ipv4(), z.ipv6(), z.cidrv4(), z.cidrv6()], 'takes addresses or ranges such as 10.0.0.0/8'))
    .default([]),
});

const rate = z.number().min(0).max(1_000_000);
/** US dollars per million tokens. */
const Rates = z
  .strictObject({ input: rate, output: rate, cacheRead: rate, cacheWrite: rate, cacheWriteLong: rate })
  .partial();

export const Config = z.strictObject({
  port: z.int().min(0).max(65_535).default(4271),
  host: text,
  allowedHosts: z.array(z.string()).default([]),
  controlOnLan: off,
  link: Link.prefault({}),
  approvals: on,
  approvalWait: seconds(0),
  away: off,
  stallAfter: seconds(300),
  keepAwake: on,
  uploads: z.strictObject({ keepDays: z.number().min(0).default(7) }).prefault({}),
  expose: Expose.prefault({}),
  presets: Presets,
  vault: VaultConfig.prefault({}),
  profiles: z.record(ProfileName, Profile).default({}),
  fallback: Fallback.prefault({}),
  scanPorts: ScanPorts,
  budgets: BudgetLimits.prefault({}),
  compareWith: z.string().trim().default('claude-sonnet-5-6'),
  diagnostics: off,
  audit: z.strictObject({ keepDays: z.int().min(0).max(36_500).default(365) }).prefault({}),
  prices: z.record(z.string().min(1), Rates).default({}),
  alerts: Alerts.prefault({}),
  ntfy: Ntfy.prefault({}),
  bark: Bark.prefault({}),
  telegram: Telegram.prefault({}),
  summaries: Summaries.prefault({}),
  pushServices: z.array(address().unwrap()).default([]),
  webhook: z.strictObject({ url: address(), secret: text }).prefault({}),
});
export type Config = z.infer<typeof Config>;
