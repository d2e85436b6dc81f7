import { FarhandError } from '../protocol/errors.ts';
import { eventLog, lastLines } from '../storage/daemon-log.ts';
import { farhandPaths } from '../system/paths.ts';
import { Tail } from '../system/tail.ts';

export function logs({ lines, follow, events }: { lines: string; follow?: boolean; events?: boolean }): void {
  if (!/^\d+$/.test(lines)) throw new FarhandError('invalid', `--lines takes a number, not "${lines}".`);
  const log = events ? eventLog(farhandPaths().log) : farhandPaths().log;
  if (!lastLines(log, 1).length) {
    const fix = events ? ' `farhand config set diagnostics on` starts recording.' : '';
    console.error(`Nothing has been logged to ${log} yet.${fix}`);
  }
  for (const line of lastLines(log, Number(lines))) console.log(line);
  if (!follow) return;
  let printing = false;
  const tail = new Tail(log, (more) => {
    for (const { bytes } of more) if (printing) console.log(bytes.toString());
  });
  tail.poll();
  printing = true;
  setInterval(() => tail.poll(), 500);
}
