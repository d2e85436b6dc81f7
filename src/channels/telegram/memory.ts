import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import type { Saved } from '../../core/ports.ts';
import { Answer } from '../../protocol/requests.ts';

export const Target = z.object({ kind: z.enum(['session', 'pane']), id: z.string(), name: z.string() });
export type Target = z.infer<typeof Target>;

/** A request's message, until it shows the outcome. */
export const Card = z.object({
  requestId: z.string(),
  messageId: z.number(),
  /** The messages before it that hold the rest of its text. */
  above: z.array(z.number()),
  html: z.string(),
  /** To the questions so far, and the options ticked for the next. */
  answers: z.array(Answer),
  ticked: z.array(z.number()),
});
export type Card = z.infer<typeof Card>;

const Link = z.object({ messageId: z.number(), sessionId: z.string() });

const Kept = z.object({
  /** The bot and the user. Message ids mean nothing in another chat. */
  chat: z.string(),
  /** The latest updates that were taken up. */
  seen: z.array(z.number()).default([]),
  target: Target.optional(),
  /** The sessions that the owner has written to. */
  followed: z.array(z.string()).default([]),
  /** Which session each recent message is about, and the newest message for which that is forgotten. */
  links: z.array(Link).default([]),
  forgotten: z.number().default(0),
  cards: z.array(Card).default([]),
  progress: z.array(Link).default([]),
});
type Kept = z.infer<typeof Kept>;

const MOST_LINKS = 500;
/** As many as one poll can bring. */
const MOST_SEEN = 100;

/** What a chat needs after a restart. */
export class Memory {
  kept: Kept;
  readonly #core: Core;
  readonly #saved: Saved<Kept[]>;

  constructor(core: Core, chat: string) {
    this.#core = core;
    this.#saved = core.savedList('telegram-chat', Kept);
    this.kept = this.#saved.read().find((kept) => kept.chat === chat) ?? Kept.parse({ chat });
  }

  /** Returns whether the change reached the disk. It holds for this run either way. */
  change(changes: Partial<Kept>): boolean {
    this.kept = { ...this.kept, ...changes };
    try {
      this.#saved.write([this.kept]);
      return true;
    } catch (error) {
      this.#core.log.error('The Telegram chat’s state was not saved', error);
      return false;
    }
  }

  /** Notes an update before anything is done about it, so that a crash cannot make it run twice. */
  take(updateId: number): 'new' | 'repeat' | 'unsaved' {
    if (this.kept.seen.includes(updateId)) return 'repeat';
    return this.change({ seen: [...this.kept.seen, updateId].slice(-MOST_SEEN) }) ? 'new' : 'unsaved';
  }

  link(messageId: number, sessionId: string): void {
    const links = [...this.kept.links, { messageId, sessionId }];
    const dropped = links.splice(0, links.length - MOST_LINKS).map((link) => link.messageId);
    this.change({ links, forgotten: Math.max(this.kept.forgotten, ...dropped) });
  }

  follow(sessionId: string): void {
    const running = (id: string): boolean =>
      this.#core.store.state.sessions.some((session) => session.id === id && session.status !== 'ended');
    const { followed } = this.kept;
    if (!followed.includes(sessionId)) this.change({ followed: [...followed.filter(running), sessionId] });
  }

  follows(sessionId: string): boolean {
    return this.kept.target?.id === sessionId || this.kept.followed.includes(sessionId);
  }
}
