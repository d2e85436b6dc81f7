import type { AuditEntry, ExportFormat } from '../protocol/audit.ts';
import { visibleText } from '../protocol/visible-text.ts';
import { lineOf } from './audit-file.ts';

export interface Format {
  head: string;
  line(entry: AuditEntry): string;
}

/** What a spreadsheet would run as a formula, or turn into a number, date or truth value. */
const NOT_TEXT = /^\s*[=+\-@＝＋－＠]|^[\d\s.,$(][\d\s.,:/%)e+-]*$|^(true|false)$/i;

function cell(value: string | undefined): string {
  if (!value) return '';
  const text = /[^ -~]/.test(value) ? visibleText(value) : value;
  return `"${NOT_TEXT.test(text) ? "'" : ''}${text.replaceAll('"', '""')}"`;
}

function csvRow(entry: AuditEntry): string {
  const { at, type, by, sessionId, detail } = entry;
  const { result, project, kind, tool, title, summary, requestId } = entry.type === 'decision' ? entry : {};
  const action = entry.type === 'action' ? entry.action : undefined;
  const cells = [
    type,
    result,
    action,
    by?.name,
    by?.id,
    project,
    sessionId,
    kind,
    tool,
    title,
    summary,
    detail,
    requestId,
  ];
  return `${new Date(at).toJSON()},${cells.map(cell).join(',')}\r\n`;
}

export const FORMATS: Record<ExportFormat, Format> = {
  jsonl: { head: '', line: lineOf },
  // Excel reads UTF-8 only after a byte order mark.
  csv: {
    head: '\uFEFFtime,type,result,action,device,deviceId,project,sessionId,kind,tool,title,summary,detail,requestId\r\n',
    line: csvRow,
  },
};
