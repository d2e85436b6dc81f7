import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { toolCall, toolResult } from '../support/transcript.js';
import { until } from '../support/until.js';
import { PATIENCE_MS } from './restless-phone.js';

/** The bridge gives up on a daemon that is silent for this long, which a starved machine can cause. */
const FIRST_REPLY_MS = 2500;

/** What becomes of each request. The seed fixes these, though not how the processes interleave. */
export function plans(count, phones) {
  const phone = fc.nat(phones - 1);
  const plan = fc.record({
    way: fc.constantFrom('tap', 'tap', 'tap', 'double tap', 'two phones', 'desk yes', 'desk no', 'race', 'hand back'),
    allow: fc.boolean(),
    phone,
    other: phone,
    thinkMs: fc.nat(300),
    raceMs: fc.nat(8),
    dropsSocket: fc.nat(19).map((roll) => roll === 0),
  });
  return fc.sample(plan, { numRuns: count, unbiased: true }).map((fields, number) => ({ ...fields, number }));
}

/** Plays one request through the installed hook, and returns what the agent and the phones saw of it. */
export async function play(plan, session, phones, onShown) {
  const { way, number } = plan;
  const [command, callId] = [`make job-${number}`, `toolu_${number}`];
  const [phone, other] = [phones[plan.phone], phones[plan.other]];
  const story = { ...plan, command, taps: [] };
  const began = performance.now();
  session.log(toolCall(callId, 'Bash', { command }));
  const hook = session.ask('Bash', { command });
  void hook.done.then((ended) => Object.assign(story, { ended, tookMs: performance.now() - began }));
  await until(() => story.ended || phone.cardFor(command), `the card of ${command}`, PATIENCE_MS).finally(onShown);
  const card = phone.cardFor(command);
  await delay(plan.thinkMs);
  if (plan.dropsSocket) other.drop();

  const decision = (allow) => (allow ? { action: 'allow' } : { action: 'deny', note: `Not ${command}` });
  const tap = async (by, sent) => {
    const { status, body } = await by.tap(card, sent);
    story.taps.push({ by: by.id, ...sent, status, told: body.outcome?.result });
  };
  const toolRuns = () => session.log(toolResult(callId, 'Done'));
  const ways = {
    tap: () => tap(phone, decision(plan.allow)),
    'double tap': () => Promise.all([ways.tap(), ways.tap()]),
    'two phones': () => Promise.all([ways.tap(), tap(other, decision(!plan.allow))]),
    'desk yes': toolRuns,
    'desk no': hook.kill,
    race: () => Promise.all([ways.tap(), delay(plan.raceMs).then(toolRuns)]),
    'hand back': () => tap(phone, { action: 'terminal' }),
  };
  if (story.ended) story.gaveUp = true;
  else await ways[way]();
  await until(() => story.ended, `the hook of ${command} (${way}) to end`, PATIENCE_MS);
  if (story.gaveUp || (way !== 'desk yes' && way !== 'race')) toolRuns();
  return story;
}

/** What is wrong with a story, given its entries in the audit log. */
export function faultsOf({ way, command, taps, ended, gaveUp, tookMs }, entries) {
  const printed = ended.stdout ? JSON.parse(ended.stdout).hookSpecificOutput.decision : undefined;
  const result = { allow: 'allowed', deny: 'denied' }[printed?.behavior];
  const accepted = taps.filter(({ status, action }) => status === 200 && action !== 'terminal');
  const decisions = entries.filter((entry) => entry.result === 'allowed' || entry.result === 'denied');
  const mustDecide = !gaveUp && ['tap', 'double tap', 'two phones'].includes(way);
  const faults = {
    'the hook disturbed the agent': ended.stderr !== '' || (ended.code !== 0 && way !== 'desk no'),
    'the hook gave up early': gaveUp && tookMs < FIRST_REPLY_MS,
    'a decision that nobody made': printed && !taps.some(({ action }) => action === printed.behavior),
    'the note of another request': printed?.behavior === 'deny' && !printed.message.includes(`Not ${command}`),
    'a lost decision': mustDecide && !printed,
    'a tap was confirmed, and not delivered': accepted.some(({ action }) => action !== printed?.behavior),
    'a tap was delivered, and not confirmed': printed && accepted.length === 0,
    'a phone was told of another ending': printed && taps.some(({ told }) => told !== result),
    'the audit log disagrees': String(decisions.map((entry) => entry.result)) !== (result ?? ''),
    'the audit log names another phone': decisions.some(({ by }) => accepted.some((tap) => tap.by !== by.id)),
    'it ended twice': entries.length > 1,
  };
  return Object.keys(faults).filter((name) => faults[name]);
}
