import type { Session } from '../../protocol/sessions.ts';

const UNREACHABLE =
  /unable to connect|connection (error|refused|dropped|lost|closed)|can.t reach|timed out|ECONN|ENOTFOUND|EHOSTUNREACH/i;

/** Whether another provider could have served a failed turn. Old versions give no code, only the text. */
export function outageOf(code: string | undefined, text = ''): Session['outage'] {
  const status = text.match(/^API Error:\D{0,30}(\d{3})\b/)?.[1];
  if (code === 'rate_limit' || status === '429') return 'rate-limit';
  if (status) return status.startsWith('5') ? 'overload' : undefined;
  if (UNREACHABLE.test(text)) return 'unreachable';
  return code === 'server_error' || code === 'overloaded' ? 'overload' : undefined;
}
