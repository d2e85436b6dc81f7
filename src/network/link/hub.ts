import type { WebSocket } from 'ws';
import type { Core } from '../../core/core.ts';
import type { Acting, Hello, Standing } from '../../protocol/link.ts';
import { CLOSE, HEARTBEAT_MS } from '../../protocol/live.ts';
import { type Machine, ownerOf, ownId } from '../../protocol/machines.ts';
import { covers } from '../../protocol/roles.ts';
import { parseJson } from '../../protocol/validate.ts';
import { oneLine } from '../../protocol/visible-text.ts';
import { MachineLine } from './line.ts';
import { Mirror } from './mirror.ts';

interface Link {
  socket: WebSocket;
  line: MachineLine;
  live: WebSocket;
  /** What it was last told. */
  standing?: string;
  presence?: string;
  /** Messages since the last tick. */
  heard: number;
}

/** The machine lowers this role to its own limit, which is how the hub learns that. */
const ITSELF: Acting = { id: 'hub', name: 'The hub', role: 'control' };
const TICK_MS = 1000;
const MOST_PER_TICK = 500;
const SNAPSHOT_MS = 20_000;

/** The hub's end of every link. */
export class Hub {
  readonly #core: Core;
  readonly #links = new Map<string, Link>();
  readonly #mirrors = new Map<string, Mirror>();

  constructor(core: Core) {
    this.#core = core;
    core.store.subscribe((event) => {
      if (event.type === 'machine.removed') this.#forget(event.id);
      else if (event.type === 'away.changed' || event.type.startsWith('device.')) this.#informAll();
      else if (event.type === 'alert.changed' && !event.alert.resolved)
        this.#reportAlerted([...event.alert.requestIds, ...event.alert.sessionIds]);
    });
    core.settings.onChange(() => this.#informAll());
    setInterval(() => {
      this.#informAll();
      for (const link of this.#links.values()) {
        link.heard = 0;
        link.live.resume();
      }
    }, TICK_MS).unref();
  }

  /** Takes over the socket of a machine that has been greeted. */
  attach({ id, name }: Machine, hello: Hello, socket: WebSocket): void {
    const { machines, alerts, store, log } = this.#core;
    const mirror = this.#mirrors.get(id) ?? new Mirror(this.#core, id, name);
    this.#mirrors.set(id, mirror);
    this.#cut(id);
    const line = new MachineLine(socket, mirror.origin);
    const link: Link = { socket, line, live: line.open('/api/live', ITSELF), heard: 0 };
    this.#links.set(id, link);
    const current = (): boolean => this.#links.get(id) === link;
    const cut = (): void => void (current() && this.#cut(id));
    const deadline = setTimeout(cut, SNAPSHOT_MS).unref();

    socket.on('close', (code) => {
      if (code !== CLOSE.revoked || !current()) return cut();
      Promise.resolve()
        .then(() => this.#core.record(machines.remove(id), 'link.leave'))
        .catch((error) => log.error(`${name} has left, but could not be removed`, error));
    });
    link.live.on('close', cut);
    link.live.on('message', (data) => {
      if (!current()) return;
      // A machine that floods is made to wait, so that the others are still served.
      if (++link.heard > MOST_PER_TICK) link.live.pause();
      try {
        const fresh = mirror.hear(parseJson(String(data)));
        if (!fresh) return;
        clearTimeout(deadline);
        if (hello.alerts) alerts.toldElsewhere(fresh.alerted);
        machines.lines.set(id, line);
        const { version } = hello;
        machines.change(id, { online: true, lastSeen: Date.now(), role: fresh.role, version, problem: undefined });
        this.#inform(id, link);
        this.#reportAlerted(
          store.state.alerts.flatMap(({ requestIds }) => requestIds).filter((it) => ownerOf(it) === id),
        );
      } catch (error) {
        const problem = oneLine(`The hub cut the link. ${(error as Error).message}`, 300);
        if (problem !== machines.get(id)?.problem) log.error(`${name}: ${problem}`);
        cut();
        machines.change(id, { problem });
      }
    });
  }

  #cut(id: string): void {
    const { machines } = this.#core;
    this.#links.get(id)?.socket.terminate();
    this.#links.delete(id);
    if (machines.lines.delete(id)) machines.change(id, { online: false, lastSeen: Date.now() });
  }

  #forget(id: string): void {
    this.#links.get(id)?.socket.close(CLOSE.revoked);
    this.#links.delete(id);
    this.#core.machines.lines.delete(id);
    this.#mirrors.get(id)?.clear();
    this.#mirrors.delete(id);
  }

  #informAll(): void {
    for (const [id, link] of this.#links) if (this.#core.machines.lines.has(id)) this.#inform(id, link);
  }

  /** Tells a machine what has changed about the person: whether they can answer, are away, are told, are looking. */
  #inform(id: string, link: Link): void {
    const { store, outbox, presence } = this.#core;
    const standing: Standing = {
      canApprove: store.state.devices.some(({ role }) => covers(role, 'approve')),
      away: store.state.away,
      alerts: outbox.channels.length > 0,
    };
    if (link.standing !== JSON.stringify(standing)) this.#post(link, '/link/standing', standing);
    link.standing = JSON.stringify(standing);

    const views = presence.views();
    const shown = views.flatMap(({ requests }) => requests).filter((request) => ownerOf(request) === id);
    const visible = views.length > 0;
    const message = JSON.stringify({ type: 'presence', visible, requests: [...new Set(shown.map(ownId))] });
    // A view lapses unless it is repeated.
    const stamped = message + (visible && Math.floor(Date.now() / HEARTBEAT_MS));
    if (link.presence !== stamped) link.live.send(message);
    link.presence = stamped;
  }

  /** A machine holds its own alert back until it hears that the hub has sent one, or loses the hub. */
  #reportAlerted(ids: string[]): void {
    if (!this.#core.outbox.channels.length) return;
    for (const owner of new Set(ids.map(ownerOf))) {
      const link = this.#links.get(owner ?? '');
      if (link) this.#post(link, '/link/alerted', { ids: ids.filter((id) => ownerOf(id) === owner).map(ownId) });
    }
  }

  #post({ line }: Link, path: string, body: object): void {
    // It fails when the link does, and the next link starts by saying all of it again.
    line.call({ method: 'POST', path, body, acting: ITSELF }).catch(() => {});
  }
}
