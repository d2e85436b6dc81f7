import type { Usage } from '../protocol/history.ts';
import { savingWords } from '../protocol/saving-text.ts';
import { costText, tokenCount } from '../protocol/spent-text.ts';
import type { Spent } from '../protocol/tokens.ts';
import { oneLine, visibleText } from '../protocol/visible-text.ts';
import { callDaemon } from './daemon-client.ts';
import { bold, dim, printJson, table } from './output.ts';

function section<Item extends Spent>(title: string, items: Item[], name: (item: Item) => string): void {
  const rows = items.map((item) => [
    costText(item).padStart(10),
    tokenCount(item.tokens).padStart(6),
    visibleText(oneLine(name(item), 90)),
  ]);
  if (rows.length) console.log(`\n${bold(title)}\n${table(rows)}`);
}

export async function usage({ json, ...range }: { json?: boolean }): Promise<void> {
  const ask = (): Promise<Usage> => callDaemon('GET', `/api/usage?${new URLSearchParams(range)}`, undefined, 60_000);
  let report = await ask();
  if (report.indexing && !json) console.error('Reading past transcripts…');
  while (report.indexing) report = await ask();
  if (json) return printJson(report);

  const { total, days, projects, models, turns, timeZone, pricesOf } = report;
  const span = `${days[0]?.day} to ${days.at(-1)?.day} (${timeZone})`;
  if (!total.tokens) return console.log(`No usage from ${span}.`);
  console.log(`${bold(costText(total))} for ${tokenCount(total.tokens)} tokens, ${span}`);
  if (total.compared) console.log(`Other providers: ${savingWords(total).join('; ')}, for the same tokens`);
  const activeDays = days.filter(({ tokens }) => tokens);
  section('By day', activeDays, ({ day }) => day);
  section('By project', projects, ({ cwd }) => cwd);
  section('By model', models, ({ model }) => model);
  section('Costliest turns', turns, ({ project, prompt }) => `${project}: ${prompt ?? '(prompt no longer on disk)'}`);
  console.log(dim(`\nAn estimate at API list prices of ${pricesOf}. A subscription is not billed this way.`));
  if (total.unpriced) {
    console.log(`${tokenCount(total.unpriced)} tokens have no price. Set dollars per million like this:`);
    console.log('  farhand config set prices.MODEL.input 3   (also output, cacheRead, cacheWrite, cacheWriteLong)');
  }
}
