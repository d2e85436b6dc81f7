import { Api, GrammyError, HttpError } from 'grammy/web';
import { FarhandError } from '../../protocol/errors.ts';
import type { TelegramStatus } from '../../protocol/telegram.ts';
import { withoutLogin } from '../service-call.ts';

export interface Access {
  token: string;
  apiRoot: string;
}
export type Problem = NonNullable<TelegramStatus['problem']>;
type Signal = Parameters<Api['getMe']>[0];

const SET_UP = '`farhand telegram setup`';

export const rootOf = ({ apiRoot }: Access): string =>
  withoutLogin(apiRoot || 'https://api.telegram.org').replace(/\/+$/, '');

export const botApi = (access: Access): Api => new Api(access.token, { apiRoot: rootOf(access) });

/** A time limit on top of `signal`, in the type that grammY declares for Node's own signals. */
export function within(ms: number, signal?: AbortSignal): Signal {
  const timeout = AbortSignal.timeout(ms);
  // Node may collect a timeout signal that only `AbortSignal.any` refers to, unless it has a listener.
  timeout.addEventListener('abort', () => {});
  return (signal ? AbortSignal.any([signal, timeout]) : timeout) as unknown as Signal;
}

/** How long Telegram wants a wait before another try: 0 when it names no time, undefined when a try cannot help. */
export function retryAfterMs(error: unknown): number | undefined {
  if (error instanceof HttpError) return 0;
  if (!(error instanceof GrammyError)) return undefined;
  if (error.error_code === 429) return (error.parameters.retry_after ?? 1) * 1000;
  return error.error_code >= 500 ? 0 : undefined;
}

/** A failed call in words. The error's own cause is never quoted, since it may hold the address and so the token. */
export function explain(error: unknown): Problem {
  if (!(error instanceof GrammyError)) {
    const code = (error as { error?: { cause?: { code?: string } } }).error?.cause?.code ?? 'no usable answer';
    const fix = 'Farhand keeps trying. Check this computer’s network, and `telegram.apiRoot` if you set it.';
    return { text: `Telegram cannot be reached (${code}).`, fix };
  }
  const { error_code: status, description } = error;
  if (status === 401 || status === 404)
    return { text: `Telegram refuses the bot token (${status}).`, fix: `Get one from @BotFather, and run ${SET_UP}.` };
  if (status === 409 && /webhook/i.test(description))
    return { text: 'The Telegram bot has a webhook, so it cannot be polled (409).', fix: `${SET_UP} removes it.` };
  if (status === 409) {
    const fix = 'Stop that program, or give each computer a bot of its own.';
    return { text: 'Another program is polling this Telegram bot (409).', fix };
  }
  if (status === 429) return { text: 'Telegram asks the bot to slow down (429).', fix: 'Farhand waits, then goes on.' };
  if (status === 403 || /chat not found/.test(description))
    return { text: `The Telegram bot may not write to its owner (${status}).`, fix: 'Open the bot and press Start.' };
  return { text: `Telegram answered ${status}: ${description}.`, fix: '`farhand logs` has the details.' };
}

/** Checks a token, frees its bot for polling, and returns the bot's name. */
export async function claimBot(access: Access): Promise<string> {
  const api = botApi(access);
  try {
    const { username } = await api.getMe(within(10_000));
    await api.deleteWebhook({}, within(10_000));
    return username;
  } catch (error) {
    throw new FarhandError('outside', `${explain(error).text} Nothing was saved.`);
  }
}
