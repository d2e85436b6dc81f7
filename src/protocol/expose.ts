import * as z from 'zod';

const text = z.string().trim().default('');
const isOrigin = (url: string): boolean => /^https:\/\/[^/\\?#@]+\/?$/i.test(url) && URL.canParse(url);

/** How the daemon is reached over HTTPS: the `expose` group of the config. */
export const Expose = z.strictObject({
  mode: z.enum(['off', 'tailscale', 'cloudflared', 'ngrok', 'mkcert', 'cert', 'url']).default('off'),
  url: text.refine((url) => !url || isOrigin(url), 'must look like https://farhand.example.com, with no path'),
  check: z.boolean().default(true),
  certFile: text,
  keyFile: text,
  name: text.refine((name) => /^[\w.-]*$/.test(name), 'must be a host name or an IPv4 address'),
  caRoot: text,
});
export type Expose = z.infer<typeof Expose>;

export interface ExposeState {
  mode: Expose['mode'];
  /** Absent while the way in is opening or down. */
  url?: string;
  /** What is wrong and how to mend it. The same text is the `expose` warning. */
  problem?: string;
  /** Where a phone fetches mkcert's root certificate, and its SHA-256 fingerprint. */
  root?: { url: string; fingerprint: string };
  /** A link that signs a phone in at `url` if it is paired at the address without HTTPS. */
  moveUrl?: string;
}

export const ROOT_CERTIFICATE_PATH = '/rootCA.pem';
export const MOVE_PATH = '/api/move';
