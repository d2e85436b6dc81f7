import { Readable } from 'node:stream';
import * as z from 'zod';
import type { Core } from '../../core/core.ts';
import { AuditFilter, type AuditPage, EXPORT_FORMATS, type ExportFormat } from '../../protocol/audit.ts';
import type { Diagnostics } from '../../protocol/diagnostics.ts';
import { type Route, route } from '../route.ts';

export interface Records {
  page(filter: AuditFilter, limit: number, before?: string): Promise<AuditPage>;
  export(filter: AuditFilter, format: ExportFormat): AsyncIterable<string>;
  logs(lines: number): Pick<Diagnostics, 'log' | 'events'>;
}

const TYPES: Record<ExportFormat, string> = { jsonl: 'application/x-ndjson', csv: 'text/csv' };
const amount = (fallback: number): z.ZodType<number> => z.coerce.number().int().min(1).max(1000).default(fallback);

export function recordRoutes({ settings }: Core, records: Records): Route[] {
  return [
    route({
      method: 'GET',
      url: '/api/audit',
      role: 'watch',
      summary: 'The newest audit entries that fit the filters, with a cursor to older ones',
      query: AuditFilter.extend({ limit: amount(50), before: z.string().optional() }),
      handle: ({ query: { limit, before, ...filter } }) => records.page(filter, limit, before),
    }),
    route({
      method: 'GET',
      url: '/api/audit/export',
      role: 'watch',
      summary: 'Every audit entry that fits the filters, oldest first, as JSON Lines or CSV',
      query: AuditFilter.extend({ format: z.enum(EXPORT_FORMATS).default('jsonl') }),
      handle({ query: { format, ...filter }, reply }) {
        reply.type(`${TYPES[format]}; charset=utf-8`);
        reply.header('content-disposition', `attachment; filename="farhand-audit.${format}"`);
        return Readable.from(records.export(filter, format), { objectMode: false });
      },
    }),
    route({
      method: 'GET',
      url: '/api/diagnostics',
      role: 'watch',
      summary: 'The end of the daemon’s log, and of the recorded events and timings',
      query: z.object({ lines: amount(200) }),
      handle: ({ query }): Diagnostics => ({ recording: settings.current.diagnostics, ...records.logs(query.lines) }),
    }),
  ];
}
