import { Option } from 'commander';
import { ROLES } from '../../protocol/roles.ts';

/** Each command's code loads only when it runs. */
export function lazy<Name extends string>(
  load: () => Promise<Record<Name, (...args: never[]) => unknown>>,
  name: Name,
): (...args: unknown[]) => Promise<void> {
  return async (...args) => void (await (await load())[name](...(args as never[])));
}

export const roleOption = (): Option =>
  new Option('--role <role>', 'what the phone that scans the code may do').choices(ROLES).default('approve');
