import type { Delivery } from '../protocol/alerts.ts';
import { oneLine } from '../protocol/visible-text.ts';
import { type Channel, ChannelError, type Notice } from './channel.ts';
import type { Log } from './ports.ts';

interface Job {
  action: Delivery['action'];
  notice: Notice;
  tries: number;
}

interface Lane {
  channel: Channel;
  /** At most one job per alert, the oldest first. */
  jobs: Map<string, Job>;
  running?: Job;
  busy: boolean;
}

const BACK_OFF_MS = [1000, 5000, 15_000, 60_000, 300_000];
const TIMEOUT_MS = 15_000;
const KEPT_DELIVERIES = 100;
const LONGEST_LANE = 50;

/** Gets notices to channels. Each channel has a lane of its own, so a slow one delays no other. */
export class Outbox {
  /** Newest first. */
  deliveries: Delivery[] = [];
  onDelivered: (id: string) => void = () => {};
  readonly #lanes = new Map<string, Lane>();
  readonly #log: Log;

  constructor(log: Log) {
    this.#log = log;
  }

  get channels(): string[] {
    return [...this.#lanes.keys()];
  }

  /** Adds, replaces or removes a channel. Notices that were waiting go to its replacement. */
  use(name: string, channel: Channel | undefined): void {
    const lane = this.#lanes.get(name);
    lane?.channel.close?.();
    if (!channel) {
      lane?.jobs.clear();
      this.#lanes.delete(name);
    } else if (lane) lane.channel = channel;
    else this.#lanes.set(name, { channel, jobs: new Map(), busy: false });
  }

  post(action: Job['action'], notice: Notice): void {
    for (const [name, lane] of this.#lanes) {
      const waiting = lane.jobs.get(notice.id);
      if (action === 'update' && waiting?.action === 'send' && waiting !== lane.running) waiting.notice = notice;
      if (action === 'update' && (waiting?.action === 'send' || !lane.channel.update)) continue;
      const neverLeft =
        waiting?.action === 'send' && waiting !== lane.running && !waiting.tries && !waiting.notice.reminded;
      lane.jobs.delete(notice.id);
      if (action === 'retract' && (neverLeft || !lane.channel.retract)) continue;
      lane.jobs.set(notice.id, { action, notice, tries: 0 });
      if (lane.jobs.size > LONGEST_LANE) lane.jobs.delete(lane.jobs.keys().next().value as string);
      if (!lane.busy) void this.#drain(name, lane);
    }
  }

  /** Sends once, at once, and says how it went. */
  test(notice: Notice, only?: string): Promise<Delivery[]> {
    const lanes = [...this.#lanes].filter(([name]) => !only || name === only);
    const job: Job = { action: 'send', notice, tries: BACK_OFF_MS.length };
    return Promise.all(lanes.map(async ([name, { channel }]) => (await this.#try(name, channel, job)).delivery));
  }

  async #drain(name: string, lane: Lane): Promise<void> {
    lane.busy = true;
    for (let [job] = lane.jobs.values(); job; [job] = lane.jobs.values()) {
      lane.running = job;
      const { waitMs } = await this.#try(name, lane.channel, job);
      lane.running = undefined;
      job.tries++;
      if (waitMs !== undefined) await new Promise((resolve) => setTimeout(resolve, waitMs).unref());
      else if (lane.jobs.get(job.notice.id) === job) lane.jobs.delete(job.notice.id);
    }
    lane.busy = false;
  }

  async #try(
    name: string,
    channel: Channel,
    { action, notice, tries }: Job,
  ): Promise<{ delivery: Delivery; waitMs?: number }> {
    const delivery: Delivery = { at: Date.now(), channel: name, title: notice.title, action, result: 'sent' };
    let waitMs: number | undefined;
    try {
      await channel[action]?.(notice, AbortSignal.timeout(TIMEOUT_MS));
      if (action === 'send') this.onDelivered(notice.id);
    } catch (error) {
      const [asked, usual] = [error instanceof ChannelError ? error.retryAfterMs : 0, BACK_OFF_MS[tries]];
      waitMs = asked === undefined || usual === undefined ? undefined : Math.min(Math.max(asked, usual), 3_600_000);
      delivery.result = waitMs === undefined ? 'failed' : 'retrying';
      delivery.error = oneLine(this.#log.mask((error as Error).message), 300);
      this.#log.error(`An alert did not reach ${name}: ${delivery.error}`);
    }
    this.deliveries = [delivery, ...this.deliveries].slice(0, KEPT_DELIVERIES);
    return { delivery, waitMs };
  }
}
