import { readdirSync } from 'node:fs';
import type { Core } from '../core/core.ts';
import type { AuditFile } from './audit-file.ts';
import { DAMAGED } from './versioned-file.ts';

/** Chores that follow Farhand's own files, and keep a warning up while something is wrong with one. */
export function storageChores({ settings, warn }: Core, audit: AuditFile, folder: string): (() => void)[] {
  settings.onChange(() => warn('config', undefined));
  return [
    () => {
      try {
        settings.reload();
      } catch (error) {
        warn('config', `${(error as Error).message} The last good settings stay in force until it is mended.`);
      }
    },
    () => {
      const fix = 'Approvals still work. New entries wait in memory, so mend this before Farhand stops.';
      const failure = audit.flush();
      warn('audit', failure && `The audit log cannot be written (${failure.message}). ${fix}`);
    },
    () => {
      const aside = readdirSync(folder).filter((name) => name.includes(DAMAGED));
      const text = `Farhand found damaged files and went on without them: ${aside.sort().join(', ')}, in ${folder}.`;
      warn('damaged', aside.length ? `${text} Delete them or move them away to clear this warning.` : undefined);
    },
  ];
}
