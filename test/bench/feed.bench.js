import { appendFileSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { pairedPage } from '../support/browser.js';
import { playedSession } from '../support/hook-caller.js';
import { started } from '../support/sandbox.js';
import { prompt, reply, thought, toolCall, toolResult, turnEnd } from '../support/transcript.js';
import { median, medianOf, memoryOf, timed } from './measure.js';

const MB = 1024 * 1024;
const CODE =
  '```ts\nexport function total(items: Item[]): number {\n  return items.reduce((sum, { price }) => sum + price, 0);\n}\n```';

function step(id, bytes) {
  const stdout = 'a line of "output" from a build ✓\n'.repeat(bytes / 80);
  return [toolCall(id, 'Bash', { command: `make ${id}` }), toolResult(id, stdout, { stdout })];
}
const turn = (n, bytes) => [
  prompt(`Prompt ${n}`),
  thought('Let me look. '.repeat(30)),
  ...[1, 2, 3].flatMap((call) => step(`${n}-${call}`, bytes)),
  reply(`Reply **${n}**, with a list:\n\n- one\n- \`two\`\n\n${CODE}`),
  turnEnd(130_000),
];

/** Each gives the entries that are repeated to fill a file. */
const SHAPES = {
  'usual turns': () => turn(0, 8000),
  '5 MB lines': () => step('big', 5 * MB),
  'one turn': () => step('same', 4000),
};

async function newestPage(row, shape, megabytes) {
  const box = await started();
  const phone = await box.pair();
  const session = playedSession(box);
  session.log(...SHAPES[shape]());
  const unit = readFileSync(session.transcript);
  const block = Buffer.concat(Array(Math.ceil(MB / unit.length)).fill(unit));
  while (statSync(session.transcript).size < megabytes * MB) appendFileSync(session.transcript, block);
  session.log(reply('The end'), turnEnd(1000));

  const samples = [];
  for (let run = 0; run < 3; run++) {
    await box.farhand('stop');
    await box.farhand('start');
    await phone.sessions();
    // Resets the peak, so that it is this page's.
    writeFileSync(`/proc/${box.pid()}/clear_refs`, '5');
    const before = memoryOf(box.pid());
    const ms = await timed(async () => {
      const { entries } = await phone.get(`/api/sessions/${session.id}/feed`);
      if (entries.at(-2).text !== 'The end') throw new Error('That is not the newest page');
    });
    samples.push({ ms, memory: memoryOf(box.pid(), 'VmHWM') - before });
  }
  await box.farhand('stop');
  const whole = await timed(() => readFileSync(session.transcript, 'utf8').split('\n'));
  writeFileSync(session.transcript, '');
  const name = `Newest page, ${megabytes} MB, ${shape}`;
  row(name, median(samples.map(({ ms }) => ms)), 'ms', 100, ['reading the whole file', whole]);
  row(`${name}: extra memory`, median(samples.map(({ memory }) => memory)), 'MB', 30, ['the whole file', megabytes]);
}

/** Scrolls a frame at a time until a prompt is drawn. */
const scrollTo = (page, pixels, prompted) =>
  page.evaluate(
    async ([by, text]) => {
      const box = document.querySelector('.feed > section');
      while (![...box.querySelectorAll('.bubble')].some(({ textContent }) => textContent === text)) {
        box.scrollTop += by;
        await new Promise(requestAnimationFrame);
      }
    },
    [pixels, prompted],
  );

/** The page's longest task during `work`. Chromium reports only those of 50 ms or more, so 0 means none. */
async function longestTask(page, work) {
  await page.evaluate(() => {
    window.longTasks = [];
    const note = (list) => window.longTasks.push(...list.getEntries().map(({ duration }) => duration));
    new PerformanceObserver(note).observe({ type: 'longtask' });
  });
  await work();
  return Math.max(0, ...(await page.evaluate(() => window.longTasks)));
}

async function onScreen(row) {
  const box = await started();
  const session = playedSession(box);
  session.log(...Array.from({ length: 1000 }, (_, n) => turn(n, 200)).flat());
  await session.tell('SessionStart', { source: 'resume' });
  const page = await pairedPage(box);
  await page.goto(`${box.url}/#/sessions/${session.id}`);
  await page.locator('.hljs-keyword').last().waitFor();

  const written = (name) =>
    medianOf(21, async (run) => {
      const text = `${name} ${run}.`;
      await page.evaluate((wanted) => {
        const entries = document.querySelector('.entries');
        window.drawn = new Promise((resolve) => {
          const observer = new MutationObserver(() => {
            if (!entries.lastChild.textContent.includes(wanted)) return;
            observer.disconnect();
            requestAnimationFrame(() => setTimeout(() => resolve(Date.now())));
          });
          observer.observe(entries, { childList: true });
        });
      }, text);
      await delay(50);
      const at = Date.now();
      session.log(reply(text));
      return (await page.evaluate(() => window.drawn)) - at;
    });
  const frame = await medianOf(21, () => timed(() => page.evaluate(() => new Promise(requestAnimationFrame))));
  row('Written line → on screen', await written('First'), 'ms', 50, ['one frame', frame]);

  const allAtOnce = await page.evaluate(() => {
    const rows = [...document.querySelectorAll('.entry')];
    const plain = document.body.appendChild(document.createElement('div'));
    const start = performance.now();
    for (let n = 0; n < 7000; n++) plain.append(rows[n % (rows.length - 21)].cloneNode(true));
    plain.getBoundingClientRect();
    const ms = performance.now() - start;
    plain.remove();
    return ms;
  });
  await page.reload();
  await page.locator('.hljs-keyword').last().waitFor();
  const longest = await longestTask(page, async () => {
    await scrollTo(page, -800, 'Prompt 0');
    await scrollTo(page, 800, 'Prompt 999');
  });
  row('Scrolling 10,000 entries: longest task over 50 ms', longest, 'ms', 50, ['laying out every row', allAtOnce]);
  await page.getByRole('button', { name: 'Jump to latest' }).click();
  row('Written line → on screen, 10,000 entries loaded', await written('Second'), 'ms', 50, ['one frame', frame]);
}

export default async function (row) {
  for (const shape of Object.keys(SHAPES)) for (const megabytes of [200, 20]) await newestPage(row, shape, megabytes);
  await onScreen(row);
}
