import { randomBytes } from 'node:crypto';
import type { Device } from '../protocol/devices.ts';
import { FarhandError } from '../protocol/errors.ts';
import type { Role } from '../protocol/roles.ts';
import type { Devices } from './devices.ts';

/** Crockford's base 32, which has no letters that pass for digits. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const CODE_LIFE_MS = 600_000;
/** Wrong codes allowed in a minute. Tunnels hide the caller's address, hence the second limit. */
const GUESSES = { perAddress: 10, inAll: 60, windowMs: 60_000 } as const;

/** A code either makes a new device, or lets an existing one sign in again from its home-screen app. */
type Grant = { role: Role } | { deviceId: string };

const canonical = (code: string): string =>
  code.toUpperCase().replace(/[\s-]/g, '').replace(/O/g, '0').replace(/[IL]/g, '1');

/** Single-use pairing codes. They live in memory only. */
export class Pairing {
  #codes: { code: string; grant: Grant; until: number }[] = [];
  #misses: { address: string; until: number }[] = [];
  readonly #devices: Devices;

  constructor(devices: Devices) {
    this.#devices = devices;
  }

  offer(grant: Grant): string {
    this.#expire();
    const letters = Array.from(randomBytes(10), (byte) => ALPHABET[byte % 32]).join('');
    const code = `${letters.slice(0, 5)}-${letters.slice(5)}`;
    this.#codes.push({ code, grant, until: Date.now() + CODE_LIFE_MS });
    return code;
  }

  withdraw(code: string): void {
    this.#codes = this.#codes.filter((known) => known.code !== code);
  }

  /** A device has one pass at a time. */
  passFor(deviceId: string): string {
    this.#codes = this.#codes.filter(({ grant }) => !('deviceId' in grant && grant.deviceId === deviceId));
    return this.offer({ deviceId });
  }

  /** A browser that is already paired, as device `ownId`, stays that device and takes the code's role. */
  redeem(code: string, name: string, address: string, ownId?: string): { device: Device; token: string } {
    this.#expire();
    const ownMisses = this.#misses.filter((miss) => miss.address === address).length;
    if (ownMisses >= GUESSES.perAddress || this.#misses.length >= GUESSES.inAll) throw new FarhandError('too-many');
    const offer = this.#codes.find((known) => canonical(known.code) === canonical(code));
    if (!offer) {
      this.#misses.push({ address, until: Date.now() + GUESSES.windowMs });
      throw new FarhandError('bad-code');
    }
    const { grant } = offer;
    if ('role' in grant && ownId) this.#devices.change(ownId, grant);
    const paired =
      'deviceId' in grant
        ? this.#devices.addToken(grant.deviceId)
        : ownId
          ? this.#devices.addToken(ownId)
          : this.#devices.add(name, grant.role);
    this.#codes = this.#codes.filter((other) => other !== offer);
    return paired;
  }

  #expire(): void {
    const now = Date.now();
    // The upper bound keeps a clock that was set back from prolonging anything.
    const live = ({ until }: { until: number }): boolean => until > now && until <= now + CODE_LIFE_MS;
    this.#codes = this.#codes.filter(live);
    this.#misses = this.#misses.filter(live);
  }
}
