import { setTimeout as delay } from 'node:timers/promises';
import { playedSession } from '../support/hook-caller.js';
import { run, started } from '../support/sandbox.js';
import { medianOf, memoryOf, timed } from './measure.js';

const [NOTES, MEMORIES] = [10_000, 100];
const typical = (work, runs = 9) => medianOf(runs, (round) => timed(() => work(round)));

export default async function vault(row) {
  const [box, plain] = [await started(), await started()];
  const root = `${box.home}/vault`;
  const prose = 'The café’s orders are kept in Postgres, and [[Billing]] reads them each night.\n';
  for (let index = 0; index < NOTES; index++) {
    const [folder, lines] = index < MEMORIES ? ['Memory', 2] : [`Area ${index % 100}`, 25];
    const head = `---\nname: Note ${index}\ndescription: About number ${index}\ntype: project\n---\n`;
    box.write(`${root}/${folder}/Note ${index}.md`, `${head}${prose.repeat(lines)}mark${index}x\n`);
  }
  const phone = await box.pair('control');
  const session = playedSession(box);
  const prompt = () => session.peek('UserPromptSubmit', { prompt: 'go' });
  row('Added to a prompt, vault off', await typical(prompt), 'ms', 10);

  await box.farhand('vault', 'connect', root, '--memory', '--reference');
  async function search(q, expected) {
    const { notes, more } = await phone.get(`/api/vault/notes?q=${q}`);
    if (notes.length + more !== expected) throw new Error(`${q} found ${notes.length + more} notes`);
  }
  await phone.get('/api/vault');
  const first = await timed(() => search('mark9999x', 1));
  const grep = ['grep -ril', await typical(() => run('grep', ['-ril', 'mark9999x', root], {}), 3)];
  row('First search of 10,000 notes (20 MB)', first, 'ms', 200, grep);
  row('Later search, one hit', await typical(() => search('mark9999x', 1)), 'ms', 200);
  row('Later search, every note a hit', await typical(() => search('postgres+billing', NOTES)), 'ms', 200);

  const node = ['starting Node', await typical(() => run(process.execPath, ['-e', ''], { env: box.env }))];
  await prompt();
  row('Added to a prompt, notes unchanged', await typical(prompt), 'ms', 60, node);
  async function changed(round) {
    box.write(`${root}/Memory/Note 0.md`, `Round ${round}`);
    if (!(await prompt()).stdout.includes(`Round ${round}`)) throw new Error('The changed note was not given');
  }
  row('Added to a prompt, a note changed', await typical(changed), 'ms', 60);
  // V8 hands memory back only after a long quiet.
  await delay(90_000);
  row('Idle memory 90 s later', memoryOf(box.pid()), 'MB', 75, ['a daemon with no vault', memoryOf(plain.pid())]);
  process.kill(box.pid(), 'SIGSTOP');
  row('Added to a prompt, daemon frozen', await typical(prompt, 3), 'ms', 700);
  await box.crash();
  row('Added to a prompt, daemon crashed', await timed(prompt), 'ms', 100);
  await box.farhand('start');
}
