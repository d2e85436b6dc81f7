import { readdirSync, renameSync, unlinkSync, writeFileSync } from 'node:fs';
import { RUN } from './run-folder.ts';

const MOST_FILES = 200;
const LARGEST_BODY = 256 * 1024;

/** Keeps a call for the next daemon: its path, its header and its body, a line each. The oldest give way. */
export function spool(run: string, path: string, header: string, body: Buffer): void {
  if (body.length > LARGEST_BODY) return;
  const folder = `${run}/${RUN.spool}`;
  const name = `${folder}/${Date.now()}-${process.pid}`;
  writeFileSync(`${name}.part`, Buffer.concat([Buffer.from(`${path}\n${header}\n`), body]), { mode: 0o600 });
  renameSync(`${name}.part`, `${name}.${path === '/receipts' ? 'receipt' : 'event'}`);
  const events = readdirSync(folder).filter((file) => !file.endsWith('.receipt'));
  for (const old of events.sort().slice(0, -MOST_FILES)) unlinkSync(`${folder}/${old}`);
}
