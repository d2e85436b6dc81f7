import * as z from 'zod';

export const Status = z.enum(['working', 'waiting', 'idle', 'done', 'failed', 'stalled', 'ended']);
export type Status = z.infer<typeof Status>;

/** What the person has said about a session. */
export const Marks = z.object({
  /** Replaces the agent's title. */
  name: z.string().trim().max(200).optional(),
  pinned: z.boolean().optional(),
  archived: z.boolean().optional(),
  muted: z.boolean().optional(),
});
export type Marks = z.infer<typeof Marks>;

export const Steering = z.object({
  /**
   * How a message gets in: `typed` at its prompt, `direct` to the agent, relayed at the `turn-end`, relayed at once while it is
   * `listening` after a turn, or by `none` until someone starts a turn at the desk. Missing once it has ended.
   */
  route: z.enum(['typed', 'direct', 'turn-end', 'listening', 'none']).optional(),
  paused: z.boolean().optional(),
  /** Set when Farhand paused it, and says why. */
  pauseReason: z.string().optional(),
  /** The action that the pause is holding back. */
  heldAction: z.string().optional(),
  step: z.boolean().optional(),
  /** It was told to stop and has yet to. */
  stopping: z.boolean().optional(),
});
export type Steering = z.infer<typeof Steering>;

/** Which provider serves a launched session, and what is known of its model. */
export const Serving = z
  .object({
    /** Missing on the agent's own login. */
    profile: z.string(),
    vision: z.boolean(),
    /** Its model is known to cost nothing. */
    free: z.boolean(),
    switchingTo: z.string(),
    switchedAt: z.number(),
  })
  .partial();
export type Serving = z.infer<typeof Serving>;

export const Session = Marks.extend({
  ...Steering.shape,
  ...Serving.shape,
  id: z.string(),
  machine: z.string(),
  agent: z.string(),
  /** What Farhand can do for this session. */
  capabilities: z.array(
    z.enum(['approve', 'message', 'stop', 'pause', 'step', 'rules', 'resume', 'end', 'profile', 'context']),
  ),
  /** The folder it started in. */
  cwd: z.string(),
  project: z.string(),
  status: Status,
  statusAt: z.number(),
  /** The last reply of a finished turn, or the error of a failed one, on one line. */
  statusText: z.string().optional(),
  /** When a turn last ended with a reply. `GET /api/sessions/:id/reply` has all of it. */
  repliedAt: z.number().optional(),
  /** Why the turn failed, when another provider could have served it. */
  outage: z.enum(['rate-limit', 'overload', 'unreachable']).optional(),
  startedAt: z.number(),
  /** Moves in steps of several seconds, to keep traffic low. */
  activeAt: z.number(),
  title: z.string().optional(),
  branch: z.string().optional(),
  model: z.string().optional(),
  /** The permission mode, in words for a person. */
  mode: z.string().optional(),
  /** In tokens. */
  contextUsed: z.number().optional(),
  contextSize: z.number().optional(),
  compacting: z.boolean().optional(),
});
export type Session = z.infer<typeof Session>;
