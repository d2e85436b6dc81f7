import { join } from 'node:path';
import envPaths from 'env-paths';

export interface Paths {
  config: string;
  audit: string;
  log: string;
  /** Holds everything below, and a JSON file for each saved list. */
  data: string;
  /** Copies of other programs' files from before Farhand changed them. */
  backups: string;
  /** Farhand's own copy of its code, one folder per build. */
  app: string;
  /** The script that installed hooks run. */
  hookScript: string;
  /** The private socket, the launch record, the spool and the flag files. */
  run: string;
}

export function farhandPaths(): Paths {
  const { config, data, log } = envPaths('farhand', { suffix: '' });
  return {
    config: join(config, 'config.json'),
    audit: join(data, 'audit.jsonl'),
    log: join(log, 'farhand.log'),
    data,
    backups: join(data, 'backups'),
    app: join(data, 'app'),
    hookScript: join(data, 'hook.sh'),
    run: join(data, 'run'),
  };
}
