/** Every refusal that the CLI, the API and the phone can show: its HTTP status and default sentence. */
export const ERRORS = {
  invalid: [400, 'That request is not valid.'],
  unpaired: [401, 'This device is not paired. Run `farhand pair` on your computer and scan the code.'],
  'bad-code': [401, 'That pairing code is wrong, used or expired. Run `farhand pair` for a new one.'],
  role: [403, 'This device’s role does not allow that.'],
  'insecure-control': [
    403,
    'Control needs HTTPS, Tailscale or loopback. To allow it on this network, run `farhand config set controlOnLan true`.',
  ],
  host: [403, 'Farhand does not answer to this host name.'],
  origin: [403, 'Requests from other sites are refused.'],
  'not-found': [404, 'There is nothing at this address.'],
  ended: [409, 'This request has already ended.'],
  conflict: [409, 'That cannot be done right now.'],
  protocol: [409, 'The two ends speak different protocol versions. Upgrade the older Farhand.'],
  'too-large': [413, 'That is too large.'],
  'media-type': [415, 'Send the body as application/json.'],
  'too-many': [429, 'Too many wrong codes. Wait a minute and try again.'],
  file: [500, 'A file could not be read or written.'],
  internal: [500, 'Something went wrong. `farhand logs` has the details.'],
  outside: [502, 'Another program or service failed.'],
  port: [503, 'The port is not available.'],
  offline: [503, 'That machine is offline.'],
  'not-running': [503, 'Farhand is not running. Start it with `farhand start`.'],
} as const satisfies Record<string, readonly [number, string]>;

export type ErrorCode = keyof typeof ERRORS;

/** The body of every failed API call. */
export interface ErrorBody {
  error: { code: ErrorCode; message: string };
}

export class FarhandError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string = ERRORS[code][1]) {
    super(message);
    this.code = code;
  }
}
