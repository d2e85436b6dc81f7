import { join } from 'node:path';
import { type Launch, readLaunch } from '../../../hooks/run-folder.ts';
import { writePrivate } from '../files.ts';
import type { Paths } from '../paths.ts';

/** How the daemon last ran. Unlike the launch record, this outlasts a stop; it is there while the service is. */
export interface ServiceRecord extends Pick<Launch, 'daemon' | 'env'> {
  run: string;
}

export const recordPath = ({ data }: Paths): string => join(data, 'service.json');

export function writeRecord(paths: Paths): void {
  const launch = readLaunch(paths.run);
  const record: ServiceRecord | undefined = launch && { run: paths.run, daemon: launch.daemon, env: launch.env };
  if (record) writePrivate(recordPath(paths), JSON.stringify(record));
}
