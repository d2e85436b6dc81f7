import type { Session } from '../../src/protocol/sessions.ts';
import { change } from '../connection/api.ts';

export const sessionPath = (id: string): string => `sessions/${encodeURIComponent(id)}`;

export const stop = (session: Session): Promise<boolean> => change('POST', `${sessionPath(session.id)}/stop`);

export const steer = (session: Session, changes: Pick<Session, 'paused' | 'step'>): Promise<boolean> =>
  change('PATCH', `${sessionPath(session.id)}/steering`, changes);
