import { withBot } from '../support/fake-telegram.js';
import { http } from '../support/phone.js';
import { realClaude } from '../support/real-claude.js';
import { say } from '../support/scripted-model.js';
import { medianOf, timed } from './measure.js';

const ROUNDS = 9;

export default async function telegramBench(row) {
  const { box, telegram } = await withBot('control');
  const turns = Array.from({ length: ROUNDS }, (_, round) => [
    say(`Reply **${round}**.\n\n${'- a point\n'.repeat(50)}`),
  ]);
  const { model } = await realClaude(box, turns);
  const phone = await box.pair();
  await phone.session(({ route }) => route === 'typed');
  const handedOver = await medianOf(ROUNDS, async (round) => {
    const { at } = await telegram.ask('go on', `Reply ${round}.`);
    return at - model.calls.at(-1).at;
  });
  const bare = await medianOf(ROUNDS, () => timed(() => http(`${telegram.url}/bot${telegram.token}/getMe`)));
  row('Model’s last word → reply at the Bot API', handedOver, 'ms', 300, ['a bare call to it', bare]);
}
