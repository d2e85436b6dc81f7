import { FarhandError } from '../protocol/errors.ts';
import { linesBackward } from '../system/lines.ts';
import { olderLog } from '../system/log-file.ts';
import { farhandPaths } from '../system/paths.ts';
import { Tail } from '../system/tail.ts';

export function logs({ lines, follow }: { lines: string; follow?: boolean }): void {
  if (!/^\d+$/.test(lines)) throw new FarhandError('invalid', `--lines takes a number, not "${lines}".`);
  const { log } = farhandPaths();
  const newestFirst = [...linesBackward(log), ...linesBackward(olderLog(log))];
  if (!newestFirst.length) console.error(`Nothing has been logged to ${log} yet.`);
  for (const { bytes } of newestFirst.slice(0, Number(lines)).reverse()) console.log(bytes.toString());
  if (!follow) return;
  let printing = false;
  const tail = new Tail(log, (more) => {
    for (const { bytes } of more) if (printing) console.log(bytes.toString());
  });
  tail.poll();
  printing = true;
  setInterval(() => tail.poll(), 500);
}
