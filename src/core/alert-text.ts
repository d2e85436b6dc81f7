import type { Alert, AlertKind } from '../protocol/alerts.ts';
import { placeOf } from '../protocol/machines.ts';
import type { Request } from '../protocol/requests.ts';
import type { Session } from '../protocol/sessions.ts';
import { visibleText } from '../protocol/visible-text.ts';
import { maskedLine, maskSecrets } from './mask.ts';

/** What an alert can be about. */
export type Subject = { request: Request } | { session: Session };

/** About what a lock screen shows when a notification is expanded. */
const WHOLE_CHARACTERS = 200;
const WHOLE_LINES = 3;
const LISTED = 4;
const ASKS = {
  permission: 'request',
  question: 'question',
  form: 'question',
  plan: 'plan',
  terminal: 'terminal',
} as const;
const HEADLINES: Partial<Record<AlertKind, string>> = {
  question: 'A question for you',
  plan: 'A plan to review',
  terminal: 'Needs the terminal',
  done: 'Finished',
  failed: 'Failed',
  stalled: 'Gone silent',
};

export function kindOf(subject: Subject): AlertKind {
  return 'request' in subject ? ASKS[subject.request.kind] : (subject.session.status as AlertKind);
}

/** All that a request would do, where a notification can show it unmasked and nothing in it is flagged. */
export function wholeText({ kind, parts, risks, deferredBytes }: Request): string | undefined {
  const lines = parts.map((part) =>
    part.type === 'command' ? part.text : part.type === 'field' ? `${part.name}: ${part.text}` : undefined,
  );
  if (kind !== 'permission' || risks.length || deferredBytes || lines.includes(undefined)) return undefined;
  const text = lines.join('\n');
  const short = text.length <= WHOLE_CHARACTERS && text.split('\n').length <= WHOLE_LINES;
  return text && short && visibleText(maskSecrets(text)) === text ? text : undefined;
}

function describe(subject: Subject, withSummary: boolean): { title: string; body: string } {
  const project = placeOf('request' in subject ? subject.request : subject.session);
  const headline = 'request' in subject && subject.request.kind === 'permission' && `Allow ${subject.request.tool}?`;
  const title = visibleText(maskedLine(`${project}: ${headline || HEADLINES[kindOf(subject)]}`));
  if (!withSummary) return { title, body: 'Open Farhand to see it.' };
  if ('session' in subject) {
    const { statusText, title: about, status } = subject.session;
    const text = status === 'stalled' ? `No sign of life for a while. ${about ?? ''}` : (statusText ?? about);
    return { title, body: visibleText(maskedLine(text ?? 'The turn has ended.')) };
  }
  const { summary, risks } = subject.request;
  const flags = [...new Set(risks.map(({ label }) => label))].slice(0, 3).join(', ');
  const body = wholeText(subject.request) ?? visibleText(maskedLine(summary));
  return { title, body: flags ? `⚠ ${maskedLine(flags)}\n${body}` : body };
}

/** One alert for subjects that came together: all of them requests, or all of them sessions. */
export function alertText(
  subjects: [Subject, ...Subject[]],
  withSummary: boolean,
): Pick<Alert, 'kind' | 'title' | 'body' | 'path'> {
  const [first] = subjects;
  const asks = 'request' in first;
  if (subjects.length === 1) {
    const path = asks ? `/#/request/${first.request.id}` : `/#/sessions/${first.session.id}`;
    return { kind: kindOf(first), ...describe(first, withSummary), path };
  }
  const lines = subjects.slice(0, LISTED).map((subject) => {
    const { title, body } = describe(subject, withSummary);
    return withSummary ? maskedLine(`${title} ${body}`) : title;
  });
  if (subjects.length > LISTED) lines.push(`and ${subjects.length - LISTED} more`);
  const title = `${subjects.length} ${asks ? 'requests need you' : 'sessions have news'}`;
  return { kind: kindOf(first), title, body: lines.join('\n'), path: asks ? '/#/' : '/#/sessions' };
}
