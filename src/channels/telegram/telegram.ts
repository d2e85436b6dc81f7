import type { Core } from '../../core/core.ts';
import type { DeviceApi } from '../../core/device-api.ts';
import { DESK } from '../../core/ports.ts';
import type { Summariser } from '../../core/summariser.ts';
import type { TelegramSetup, TelegramStatus } from '../../protocol/telegram.ts';
import type { Bot } from './bot.ts';
import { Owner } from './owner.ts';

export interface Services {
  /** Called once, when the first bot starts. */
  openApi(): Promise<(deviceId: string) => DeviceApi>;
  summariser: Summariser;
}

/** Keeps a bot running for as long as the config has a token. Nothing heavy loads before it does. */
export class Telegram {
  readonly #core: Core;
  readonly #services: Services;
  readonly #owner: Owner;
  #apiFor?: (deviceId: string) => DeviceApi;
  #bot?: Bot;
  #applied = '';
  #settled: Promise<void> = Promise.resolve();

  constructor(core: Core, services: Services) {
    this.#core = core;
    this.#services = services;
    this.#owner = new Owner(core);
    this.#owner.onBound = () => this.#bot?.followOwner();
    core.store.subscribe(({ type }) => type === 'device.revoked' && this.#bot?.followOwner());
  }

  /** Call once the routes are complete. */
  start(): void {
    const follow = (): void => {
      this.#owner.followConfig();
      this.#settled = this.#settled
        .then(() => this.#apply())
        .catch((error) => this.#core.log.error('The Telegram bot did not start', error));
    };
    this.#core.settings.onChange(follow);
    follow();
  }

  async status(): Promise<TelegramStatus> {
    await this.#settled;
    await this.#bot?.tried;
    const { device, userId, inviting } = this.#owner;
    const { username, problem } = this.#bot ?? {};
    const configured = Boolean(this.#core.settings.current.telegram.token);
    return { configured, username, owner: device, revoked: Boolean(userId && !device), inviting, problem };
  }

  async setUp({ token, userId, role }: TelegramSetup): Promise<{ username: string; url: string }> {
    const { settings, log, record } = this.#core;
    log.conceal(token);
    const { claimBot } = await import('./bot-api.ts');
    const username = await claimBot({ token, apiRoot: settings.current.telegram.apiRoot });
    const changes = { 'telegram.token': token };
    // A bot that is waiting out a fault starts afresh.
    if (this.#bot?.problem) this.#applied = '';
    await (userId ? this.#owner.admit(userId, role, changes) : settings.set(changes));
    record(DESK, 'settings.change', { detail: 'telegram.token' });
    await this.#settled;
    return { username, url: `https://t.me/${username}${userId ? '' : `?start=${this.#owner.invite(role)}`}` };
  }

  async #apply(): Promise<void> {
    const { token, apiRoot } = this.#core.settings.current.telegram;
    if (this.#applied === `${token} ${apiRoot}`) return;
    this.#applied = `${token} ${apiRoot}`;
    this.#bot?.close();
    this.#bot = undefined;
    if (!token) return;
    const { Bot } = await import('./bot.ts');
    this.#apiFor ??= await this.#services.openApi();
    const { summariser } = this.#services;
    this.#bot = new Bot(this.#core, { token, apiRoot }, this.#owner, { apiFor: this.#apiFor, summariser });
  }
}
