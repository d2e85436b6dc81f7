/** The process that reads past transcripts for the daemon. It says when it is idle, and ends when the daemon lets go. */
import { loadAgents, loadPriceLists } from '../agents/known.ts';
import type { Answer, Question } from '../storage/history/child.ts';
import { Indexer } from '../storage/history/indexer.ts';
import { farhandPaths } from '../system/paths.ts';

const IDLE_MS = 8000;

const say = (answer: Answer): unknown => process.send?.(answer);

process.title = 'farhand-indexer';
process.on('disconnect', () => process.exit(0));
// What is in memory may be ahead of the disk after a failure, so the next question starts afresh.
process.on('uncaughtException', (error) => process.send?.({ failed: error.message }, () => process.exit(1)));

const ready = Promise.all([loadAgents(({ history }) => history()), loadPriceLists()]).then(
  (parts) => new Indexer(farhandPaths().data, ...parts),
);
const idle = setInterval(async () => (await ready).rest() && say({ idle: true }), IDLE_MS);

process.on('message', async ({ id, name, about }: Question) => {
  idle.refresh();
  say({ id, value: await (await ready)[name](about as never) });
});
