import type { ErrorBody } from '../../src/protocol/errors.ts';
import type { Outcome } from '../../src/protocol/requests.ts';
import { forget, inView } from '../state/store.ts';
import { toast } from '../ui/toast.tsx';

export interface Failure {
  ok: false;
  /** 0 when Farhand did not answer. */
  status: number;
  message: string;
  /** How the request had ended, when that is the reason. */
  outcome?: Outcome;
}
export type Reply<Body> = { ok: true; body: Body } | Failure;

const UNREACHABLE: Failure = {
  ok: false,
  status: 0,
  message: 'Can’t reach your computer. Check the connection and try again.',
};

/** These name their machine themselves, or are about the computer that serves this page. */
const PLACED = /^((sessions|requests|terminals)\/|(live|snapshot|pair|push|devices|away|machines)\b)|[?&]machine=/;

/** On a hub, a call goes to the machine that the open screen is about. */
export function apiUrl(path: string): string {
  const machine = !PLACED.test(path) && inView.peek();
  return `/api/${path}${machine ? `${path.includes('?') ? '&' : '?'}machine=${machine.id}` : ''}`;
}

export async function api<Body>(method: string, path: string, body?: object, timeout = 8000): Promise<Reply<Body>> {
  try {
    const response = await fetch(apiUrl(path), {
      method,
      headers: body && { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout(timeout),
    });
    const text = await response.text();
    if (response.ok) return { ok: true, body: text && JSON.parse(text) };
    const { error, outcome }: ErrorBody & { outcome?: Outcome } = JSON.parse(text);
    if (error.code === 'unpaired') forget();
    return { ok: false, status: response.status, message: error.message, outcome };
  } catch {
    // Also a tunnel's own error page, which is not JSON.
    return UNREACHABLE;
  }
}

/** Asks for a change whose effect arrives as an event, and shows a refusal. */
export async function change(method: string, path: string, body?: object): Promise<boolean> {
  const reply = await api(method, path, body);
  if (!reply.ok) toast(reply.message, 'problem');
  return reply.ok;
}
