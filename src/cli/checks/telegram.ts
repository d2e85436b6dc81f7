import { telegramStatus } from '../telegram.ts';
import { note, ok, type Patient, problem, type Verdict } from './check.ts';

export async function telegram({ daemon }: Patient): Promise<Verdict[]> {
  const status = daemon && (await telegramStatus());
  if (!status?.configured) return [];
  const { username, owner, revoked, problem: fault } = status;
  if (fault) return [problem(fault.text, fault.fix)];
  if (!username) return [note('The bot is still connecting.', 'Run `farhand doctor` again.')];
  if (owner) return [ok(`@${username} is listening to its owner, who has the ${owner.role} role.`)];
  return [
    problem(
      `@${username} ${revoked ? 'ignores its owner, who was revoked' : 'has no owner'}.`,
      'Run `farhand telegram setup`.',
    ),
  ];
}
