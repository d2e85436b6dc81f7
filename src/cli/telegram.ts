import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { FarhandError } from '../protocol/errors.ts';
import type { Role } from '../protocol/roles.ts';
import { BotToken, type TelegramStatus } from '../protocol/telegram.ts';
import { recordAtDesk } from '../storage/audit-file.ts';
import { changeConfig, readConfig } from '../storage/config-file.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { bold, dim, printJson } from './output.ts';
import { printQrCode } from './pair.ts';

interface Options {
  token?: string;
  userId?: string;
  role?: Role;
  link?: boolean;
  wait: boolean;
  json?: boolean;
}

const PRIVACY = `Telegram can read everything that passes through a bot: commands, diffs, replies and files.
Bot chats are not end-to-end encrypted. Farhand masks what looks like a secret, and may miss one.`;
const CONTROL =
  'May it also send messages, start sessions and fetch files? Your Telegram account could then run anything here.';

export const telegramStatus = (): Promise<TelegramStatus> => callDaemon('GET', '/desk/telegram', undefined, 25_000);

async function ask(question: string, hidden = false): Promise<string> {
  const output = hidden ? new Writable({ write: (_bytes, _encoding, done) => done() }) : process.stdout;
  const lines = createInterface({ input: process.stdin, output, terminal: true });
  lines.on('SIGINT', () => process.exit(130));
  if (hidden) process.stdout.write(`${question} `);
  const answer = await lines.question(`${question} `).finally(() => lines.close());
  if (hidden) console.log();
  return answer;
}

async function readToken(given: string | undefined): Promise<string> {
  const saved = readConfig(farhandPaths().config).telegram.token;
  const question = `Send /newbot to @BotFather, and paste the token here${saved ? ', or press Enter to keep the saved one' : ''}:`;
  const token = (given ?? (await (process.stdin.isTTY ? ask(question, true) : text(process.stdin)))).trim() || saved;
  if (token && BotToken.safeParse(token).success) return token;
  throw new FarhandError('invalid', 'Give the bot’s token. @BotFather makes one, which looks like 123456:ABC-def.');
}

async function awaitOwner(): Promise<TelegramStatus> {
  console.log('Waiting for you to press Start…');
  for (let told: string | undefined; ; await delay(250)) {
    const status = await telegramStatus();
    if (!status.inviting) return status;
    if (status.problem && status.problem.text !== told) console.error(`${status.problem.text} ${status.problem.fix}`);
    told = status.problem?.text;
  }
}

export async function setup(argument: string | undefined, options: Options): Promise<void> {
  const { json, wait } = options;
  if (options.userId !== undefined && !/^[1-9]\d{0,14}$/.test(options.userId))
    throw new FarhandError('invalid', '--user-id takes the number of a Telegram account, not its @name.');
  const before = await telegramStatus();
  (json ? console.error : console.log)(`${PRIVACY}\n`);
  const token = await readToken(argument ?? options.token);
  const asks = !options.role && process.stdin.isTTY && !json;
  const control = asks && /^\s*y/i.test(await ask(`The bot can answer requests. ${CONTROL} [y/N]`));
  const role = options.role ?? (control ? 'control' : 'approve');
  const known = options.link || before.revoked ? 0 : readConfig(farhandPaths().config).telegram.userId;
  const userId = Number(options.userId ?? known) || undefined;
  const made = await callDaemon<{ username: string; url: string }>(
    'POST',
    '/desk/telegram',
    { token, userId, role },
    30_000,
  );
  if (json) return printJson({ ...made, role });

  printQrCode(made.url);
  console.log(`\nScan this or open ${bold(made.url)} and press Start.`);
  if (!userId) console.log(dim(`It works once, within 10 minutes. Whoever opens it gets the ${role} role.`));
  if (!userId && !(wait && process.stdout.isTTY)) return;
  const expiresAt = Date.now() + 595_000;
  const { owner } = userId ? await telegramStatus() : await awaitOwner();
  if (!owner || (Date.now() > expiresAt && owner.id === before.owner?.id))
    throw new FarhandError('conflict', 'The link was not opened in time. Run `farhand telegram setup` again.');
  console.log(`@${made.username} is ready, as the device ${owner.id} with the ${owner.role} role.`);
}

export async function off(): Promise<void> {
  const { config, audit } = farhandPaths();
  await changeConfig(config, { 'telegram.token': undefined, 'telegram.userId': undefined });
  await recordAtDesk(audit, 'settings.change', 'telegram.token, telegram.userId');
  await callDaemon('POST', '/desk/reload').catch(unlessStopped);
  console.log('Telegram is off. Its token and its owner are forgotten.');
}
