import { cleanUp } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { serve } from '../support/loopback.js';
import { http } from '../support/phone.js';
import { lacksNtfy, press, realNtfy } from '../support/real-ntfy.js';
import { started } from '../support/sandbox.js';
import { until } from '../support/until.js';
import { median, medianOf, nextMessage, timed } from './measure.js';

const ROUNDS = 9;
const DELAY_MS = 500;

/** A daemon whose `ask` resolves once a phone has the card. */
async function asking(config) {
  const box = await started({ config: { alerts: { delay: DELAY_MS / 1000 }, ...config } });
  const phone = await box.pair();
  const live = await phone.live();
  const session = playedSession(box);
  async function ask(command) {
    const opened = nextMessage(live, ({ type }) => type === 'request.opened');
    const hook = session.ask('Bash', { command });
    const { at, message } = await opened;
    return { at, hook, card: message.request };
  }
  return { phone, live, ask };
}

async function throughNtfy(row) {
  const ntfy = await realNtfy();
  const app = await ntfy.subscribe('bench');
  const { ask, live } = await asking({ ntfy: { server: ntfy.url, topic: 'bench', buttons: true } });
  const [alerts, presses, bare] = [[], [], []];
  for (let round = 0; round < ROUNDS; round++) {
    const { at } = await ask(`make ${round}`);
    const alert = await app.alert(`make ${round}`);
    alerts.push(alert.heardAt - at - DELAY_MS);
    const [ended, pressedAt] = [nextMessage(live, ({ type }) => type === 'request.ended'), performance.now()];
    await press(alert, 'Allow');
    presses.push((await ended).at - pressedAt);
    const postedAt = performance.now();
    await http(`${ntfy.url}/bench`, { method: 'POST', body: `bare ${round}` });
    bare.push((await app.alert(`bare ${round}`)).heardAt - postedAt);
  }
  const baseline = ['a bare post through ntfy', median(bare)];
  row('Request → ntfy subscriber, beyond the delay', median(alerts), 'ms', 150, baseline);
  row('ntfy button → the hook has the answer', median(presses), 'ms', 50, baseline);
}

async function answerTime(config) {
  const { phone, live, ask } = await asking(config);
  return medianOf(ROUNDS, async (round) => {
    const { card } = await ask(`make ${round}`);
    await until(() => live.messages.some(({ alert }) => alert?.requestIds.includes(card.id)));
    return timed(() => phone.decide(card, { action: 'allow' }));
  });
}

export default async function alerts(row) {
  if (!lacksNtfy()) await throughNtfy(row);
  await cleanUp();
  const { url } = await serve(() => {});
  const stuck = { ntfy: { server: url, topic: 'bench' }, bark: { server: url, key: 'bench' }, webhook: { url } };
  const baseline = ['no channel', await answerTime({})];
  row('Tap → the hook has the answer, three channels stuck', await answerTime(stuck), 'ms', 25, baseline);
}
