import { FarhandError } from '../protocol/errors.ts';
import { changeConfig, readConfig } from '../storage/config-file.ts';
import { farhandPaths } from '../system/paths.ts';
import { callDaemon, unlessStopped } from './daemon-client.ts';
import { printJson, table } from './output.ts';

const SECRET = /(^|\.)(token|key|secret|topic|password|\w+(Key|Token))$/;

const isGroup = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function flatten(value: unknown, key: string): [key: string, value: unknown][] {
  if (!isGroup(value)) return [[key, value]];
  return Object.entries(value).flatMap(([name, inner]) => flatten(inner, key ? `${key}.${name}` : name));
}

function lookUp(key: string): unknown {
  const step = (group: unknown, name: string): unknown =>
    isGroup(group) && Object.hasOwn(group, name) ? group[name] : undefined;
  return key.split('.').reduce(step, readConfig(farhandPaths().config));
}

const unknownKey = (key: string): FarhandError =>
  new FarhandError('invalid', `There is no setting named ${key}. \`farhand config get\` lists them.`);

export function get(key?: string): void {
  const value = key ? lookUp(key) : readConfig(farhandPaths().config);
  if (value === undefined) throw unknownKey(key ?? '');
  if (typeof value === 'string') console.log(value);
  else if (!isGroup(value)) printJson(value);
  else {
    const show = (name: string, inner: unknown): string =>
      inner && SECRET.test(name) ? '(hidden)' : JSON.stringify(inner);
    console.log(table(flatten(value, key ?? '').map(([name, inner]) => [name, show(name, inner)])));
  }
}

/** What typed text may stand for, most literal first. The setting's own type picks among them. */
function readings(text: string): unknown[] {
  const switches: Record<string, boolean> = { on: true, yes: true, off: false, no: false };
  try {
    return [text, JSON.parse(text)];
  } catch {
    return [text, switches[text.toLowerCase()] ?? text.split(/[\s,]+/).filter(Boolean)];
  }
}

async function change(key: string, candidates: unknown[]): Promise<void> {
  const errors: FarhandError[] = [];
  for (const value of candidates) {
    try {
      await changeConfig(farhandPaths().config, { [key]: value });
      const running = await callDaemon('POST', '/desk/reload').catch(unlessStopped);
      if (running && (key === 'port' || key === 'host')) console.log('Run `farhand start` to listen there.');
      return;
    } catch (error) {
      if (!(error instanceof FarhandError && error.code === 'invalid')) throw error;
      errors.push(error);
    }
  }
  if (errors[0]?.message.includes('Unrecognized key')) throw unknownKey(key);
  throw errors.find(({ message }) => !message.includes('Invalid input: expected')) ?? errors[0];
}

export const set = (key: string, text: string): Promise<void> => change(key, readings(text));

export const unset = (key: string): Promise<void> => change(key, [undefined]);
