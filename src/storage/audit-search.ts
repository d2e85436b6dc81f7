import { statSync } from 'node:fs';
import type { AuditEntry, AuditFilter, AuditPage, ExportFormat } from '../protocol/audit.ts';
import { FarhandError } from '../protocol/errors.ts';
import { type Line, linesBackward, linesForward } from '../system/lines.ts';
import { paced, pacer } from '../system/paced.ts';
import { entryOf, timeOf } from './audit-file.ts';
import { FORMATS, type Format } from './audit-formats.ts';

const CHUNK_CHARACTERS = 64 * 1024;

/** Gives a line's entry if it fits. Most lines that do not are passed over unparsed. */
function sieve({ since = 0, until = Infinity, ...filter }: AuditFilter): (line: Line) => AuditEntry | undefined {
  const { type, result, session } = filter;
  const [device, project, text] = [filter.device, filter.project, filter.text].map((value) => value?.toLowerCase());
  const needles = Object.values(filter).map((value) => JSON.stringify(value.toLowerCase()).slice(1, -1));
  const timed = since > 0 || until < Infinity;
  return (line) => {
    if (timed && (timeOf(line) < since || timeOf(line) >= until)) return undefined;
    const raw = needles.length ? line.bytes.toString().toLowerCase() : '';
    const entry = needles.every((needle) => raw.includes(needle)) ? entryOf(line) : undefined;
    if (!entry) return undefined;
    const decision = entry.type === 'decision' ? entry : undefined;
    const about = entry.type === 'action' ? [entry.action] : [entry.title, entry.summary, entry.tool, entry.project];
    const fits =
      (!type || entry.type === type) &&
      (!result || decision?.result === result) &&
      (!session || entry.sessionId?.startsWith(session)) &&
      (!device || entry.by?.id === device || entry.by?.name.toLowerCase() === device) &&
      (!project || decision?.project.toLowerCase() === project) &&
      (!text || [...about, entry.detail, entry.by?.name].some((field) => field?.toLowerCase().includes(text)));
    return fits ? entry : undefined;
  };
}

/** A cursor is a byte offset, and names the file, since applying the retention limit replaces that. */
export async function auditPage(path: string, filter: AuditFilter, limit: number, before?: string): Promise<AuditPage> {
  const file = String(statSync(path, { throwIfNoEntry: false })?.ino);
  const [, cursorFile, offset = Infinity] = before?.match(/^(\d+)-(\d{1,15})$/) ?? [];
  if (before && !cursorFile) throw new FarhandError('invalid', '`before` takes the cursor of a newer page.');
  if (before && cursorFile !== file)
    throw new FarhandError('conflict', 'Old entries have been removed meanwhile. Start again from the newest.');
  const fitting = sieve(filter);
  const page: AuditPage = { entries: [], cursor: null };
  await paced(linesBackward(path, Number(offset)), (line) => {
    const entry = fitting(line);
    if (!entry) return;
    if (page.entries.length < limit) return page.entries.push(entry);
    page.cursor = `${file}-${line.end}`;
    return 'stop';
  });
  return page;
}

/** The text of every entry that fits, oldest first, a piece at a time. */
export async function* auditExport(
  path: string,
  filter: AuditFilter,
  format: ExportFormat | Format,
): AsyncGenerator<string> {
  const { head, line: write } = typeof format === 'string' ? FORMATS[format] : format;
  const [fitting, due] = [sieve(filter), pacer()];
  let text = head;
  for (const line of linesForward(path, 0)) {
    const entry = fitting(line);
    if (entry) text += write(entry);
    if (text.length > CHUNK_CHARACTERS) {
      yield text;
      text = '';
    }
    const rest = due();
    if (rest) await rest;
  }
  yield text;
}
