import { pipeline } from 'node:stream/promises';
import { type AuditEntry, AuditFilter, type ExportFormat } from '../protocol/audit.ts';
import { FarhandError } from '../protocol/errors.ts';
import { validate } from '../protocol/validate.ts';
import { oneLine, visibleText } from '../protocol/visible-text.ts';
import { FORMATS, type Format } from '../storage/audit-formats.ts';
import { auditExport, auditPage } from '../storage/audit-search.ts';
import { farhandPaths } from '../system/paths.ts';

const TABLE_ENTRIES = 50;
/** Fixed, so that a row can be printed before the next is read. */
const WIDTHS = [19, 15, 16, 16];

function row(cells: (string | undefined)[]): string {
  const fitted = cells.map((cell, column) =>
    visibleText(oneLine(cell ?? '', WIDTHS[column] ?? 200)).padEnd(WIDTHS[column] ?? 0),
  );
  return `${fitted.join('  ').trimEnd()}\n`;
}

const TABLE: Format = {
  head: row(['TIME', 'WHAT', 'BY', 'PROJECT', 'ABOUT']),
  line(entry: AuditEntry) {
    const local = new Date(entry.at - new Date(entry.at).getTimezoneOffset() * 60_000);
    const time = local.toJSON()?.slice(0, 19).replace('T', ' ');
    if (entry.type === 'action') return row([time, entry.action, entry.by.name, '', entry.detail]);
    const about = [entry.summary || entry.title, entry.detail].filter(Boolean).join(' · ');
    return row([time, entry.result, entry.by?.name, entry.project, about]);
  },
};

type Options = { format: ExportFormat | 'table'; last?: string; json?: boolean; csv?: boolean };

export async function audit({ format, last, json, csv, ...given }: Options): Promise<void> {
  const filter = validate(AuditFilter, given, 'That filter');
  if (last && !/^([1-9]\d*|all)$/.test(last))
    throw new FarhandError('invalid', `--last takes a number or "all", not "${last}".`);
  const name = csv ? 'csv' : json ? 'jsonl' : format;
  const chosen = name === 'table' ? TABLE : FORMATS[name];
  const path = farhandPaths().audit;
  const limit = last ?? (chosen === TABLE ? TABLE_ENTRIES : 'all');
  if (limit === 'all') return pipeline(auditExport(path, filter, chosen), process.stdout, { end: false });

  const { entries, cursor } = await auditPage(path, filter, Number(limit));
  if (chosen === TABLE && !entries.length)
    return console.log(Object.keys(filter).length ? 'No entries fit.' : 'The audit log is empty.');
  process.stdout.write(chosen.head + entries.reverse().map(chosen.line).join(''));
  if (cursor && !last) console.error(`These are the last ${limit}. \`--last all\` shows every entry.`);
}
