import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { Core } from '../core/core.ts';
import type { PhoneUrl } from '../protocol/desk.ts';
import { Expose, type ExposeState, MOVE_PATH, ROOT_CERTIFICATE_PATH } from '../protocol/expose.ts';
import type { Listeners } from './listeners.ts';
import { hostOf, openWay, type Way } from './way.ts';

const RETRY_MS = { first: 1000, longest: 120_000 };
/** A way that has lasted this long starts its back-off afresh. */
const STEADY_MS = 60_000;
const NAMES_MS = 300_000;

/** Every address at which phones reach the daemon. Keeps open the one way over HTTPS that the config asks for. */
export class Exposure {
  readonly #core: Core;
  readonly #listeners: Listeners;
  readonly #server: () => Server;
  readonly #folder: string;
  #wanted = Expose.parse({});
  #way?: Way;
  #failure?: string;
  #failures = 0;
  #openedAt = 0;
  #retryAt = 0;
  /** Changes happen one at a time. */
  #queue: Promise<unknown> = Promise.resolve();
  #upkeep?: AbortController;
  #lastUrl?: string;
  #magicDns = { names: [] as string[], address: '', until: 0 };

  constructor(core: Core, listeners: Listeners, server: () => Server, folder: string) {
    this.#core = core;
    this.#listeners = listeners;
    this.#server = server;
    this.#folder = folder;
  }

  accept(socket: Socket): void {
    if (this.#way?.accept) this.#way.accept(socket);
    else this.#server().emit('connection', socket);
  }

  urls(): PhoneUrl[] {
    const plain = this.#listeners.urls();
    return this.#way ? [{ url: this.#way.url, kind: 'https' }, ...plain] : plain;
  }

  hostNames(): string[] {
    const exposed = this.#way ? [hostOf(this.#way.url), ...(this.#way.names ?? [])] : [];
    return [...this.#listeners.hostNames(), ...this.#magicDns.names, ...exposed];
  }

  tailnetAddresses(): string[] {
    return this.#listeners.tailnetAddresses();
  }

  rootCertificate(): string | undefined {
    return this.#way?.root?.toString();
  }

  state(): ExposeState {
    const way = this.#way;
    const [plain] = this.#listeners.urls();
    return {
      mode: this.#wanted.mode,
      url: way?.url,
      problem: way ? way.problem : this.#failure,
      root: way?.root && { url: plain?.url + ROOT_CERTIFICATE_PATH, fingerprint: way.root.fingerprint256 },
      moveUrl: way && plain?.kind !== 'loopback' ? plain?.url + MOVE_PATH : undefined,
    };
  }

  /** Opens the new way before it saves it and closes the old one, so a failure changes nothing. */
  use(wanted: Expose): Promise<void> {
    this.#upkeep?.abort();
    return this.#inTurn(async () => {
      const working = isDeepStrictEqual(wanted, this.#wanted) && (await this.#stillWorks());
      const way = working ? this.#way : await this.#open(wanted, true, new AbortController().signal);
      try {
        await this.#core.settings.set({ expose: wanted.mode === 'off' ? undefined : wanted });
      } catch (error) {
        if (!working) way?.close?.();
        throw error;
      }
      if (!working) this.#switchTo(wanted, way);
    });
  }

  /** Follows the config and mends what has broken. The daemon calls it every few seconds, and does not wait. */
  async upkeep(): Promise<void> {
    if (this.#upkeep) return;
    this.#upkeep = new AbortController();
    const { signal } = this.#upkeep;
    const done = await Promise.allSettled([this.#inTurn(() => this.#mend(signal)), this.#learnMagicDns()]);
    this.#upkeep = undefined;
    for (const result of done)
      if (result.status === 'rejected') this.#core.log.error('HTTPS upkeep failed', result.reason);
  }

  async #mend(signal: AbortSignal): Promise<void> {
    const { expose } = this.#core.settings.current;
    if (!isDeepStrictEqual(expose, this.#wanted)) this.#switchTo(expose, undefined);
    if (this.#way) await this.#stillWorks();
    else if (expose.mode !== 'off' && performance.now() >= this.#retryAt) {
      try {
        this.#way = await this.#open(expose, false, signal);
        this.#openedAt = performance.now();
      } catch (error) {
        if (!signal.aborted) this.#fail(error);
      }
    }
  }

  async #stillWorks(): Promise<boolean> {
    try {
      await this.#way?.check();
    } catch (error) {
      if (performance.now() - this.#openedAt > STEADY_MS) this.#failures = 0;
      this.#fail(error);
    }
    return this.#way !== undefined && !this.#way.problem;
  }

  #open(wanted: Expose, asked: boolean, signal: AbortSignal): Promise<Way | undefined> {
    const surroundings = { listeners: this.#listeners, server: this.#server(), folder: this.#folder };
    this.#lastUrl ??= this.#core.savedList('announced-url', z.string()).read()[0];
    return openWay({ ...surroundings, wanted, asked, signal, lastUrl: this.#lastUrl });
  }

  #switchTo(wanted: Expose, way: Way | undefined): void {
    this.#way?.close?.();
    this.#wanted = wanted;
    this.#way = way;
    this.#failure = undefined;
    this.#failures = 0;
    this.#retryAt = 0;
    this.#openedAt = performance.now();
  }

  #fail(error: unknown): void {
    const failure = `The HTTPS address is down, and Farhand keeps trying. ${(error as Error).message}`;
    if (failure !== this.#failure) this.#core.log.error(failure);
    this.#way?.close?.();
    this.#way = undefined;
    this.#failure = failure;
    this.#retryAt = performance.now() + Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const turn = this.#queue.then(work).then(() => this.#publish());
    this.#queue = turn.catch(() => {});
    return turn;
  }

  #publish(): void {
    const { url, problem, moveUrl } = this.state();
    this.#core.warn('expose', problem);
    if (!url || url === this.#lastUrl) return;
    this.#lastUrl = url;
    this.#core.log.info(`Now reachable at ${url}`);
    const carryOver = moveUrl ? `, or open ${moveUrl} if it is paired there` : '';
    const pairAgain = `A phone has to pair again at this address: run \`farhand pair\`${carryOver}`;
    this.#core.alerts.announce('Farhand has a new address', `${url}\n${pairAgain}`);
    this.#core.savedList('announced-url', z.string()).write([url]);
  }

  async #learnMagicDns(): Promise<void> {
    const address = this.#listeners.urls().find(({ kind }) => kind === 'tailscale')?.url ?? '';
    if (address === this.#magicDns.address && performance.now() < this.#magicDns.until) return;
    // Without Tailscale's command there is no name to learn, and the address still works.
    const names = address ? await (await import('./tailscale.ts')).magicDnsNames().catch(() => []) : [];
    this.#magicDns = { names, address, until: performance.now() + NAMES_MS };
  }
}
