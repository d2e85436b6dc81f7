import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { maskedLine } from '../../core/mask.ts';
import { findRisks } from '../../core/risks/index.ts';
import { locate } from '../../core/risks/paths.ts';
import type { Part } from '../../protocol/content.ts';
import type { Ask } from '../../protocol/requests.ts';
import { field, linkWarning, mcpView, otherFields, writeParts } from '../card-parts.ts';
import { mcpName, type ToolInput } from '../tool-summary.ts';
import { Edit, editParts, notebookParts } from './file-changes.ts';

/** A tool's own way of showing its input. Every field not in `shown` is listed after `parts`. */
interface View {
  title: string;
  parts?: Part[];
  shown?: string[];
}

const TITLES = new Map([
  ['WebFetch', 'Fetch a web page'],
  ['WebSearch', 'Search the web'],
  ['Glob', 'Find files'],
  ['Grep', 'Search in files'],
  ['Agent', 'Start a sub-agent'],
  ['Task', 'Start a sub-agent'],
  ['Skill', 'Use a skill'],
  ['EnterPlanMode', 'Start planning'],
]);

function fileView(tool: string, input: ToolInput, file: string): View | undefined {
  const name = basename(file);
  if (tool === 'Read') return { title: `Read ${name}`, parts: [field('File', file)], shown: ['file_path'] };
  if (tool === 'Write' && typeof input.content === 'string') {
    const parts = writeParts(file, input.content);
    const created = parts.some((part) => part.type === 'diff' && part.change === 'create');
    return { title: `${created ? 'Create' : 'Overwrite'} ${name}`, parts, shown: ['file_path', 'content'] };
  }
  if (tool === 'NotebookEdit' && typeof input.new_source === 'string') {
    const verb = input.edit_mode === 'delete' ? 'Delete' : input.edit_mode === 'insert' ? 'Add' : 'Edit';
    const parts = notebookParts(file, input.new_source, input.cell_id, input.edit_mode);
    return { title: `${verb} a cell in ${name}`, parts, shown: ['notebook_path', 'new_source'] };
  }
  if (tool !== 'Edit' && tool !== 'MultiEdit') return undefined;
  const { old_string, new_string, replace_all } = input;
  const edits = z
    .array(Edit)
    .min(1)
    .safeParse(tool === 'Edit' ? [{ old_string, new_string, replace_all }] : input.edits).data;
  const shown = ['file_path', ...(tool === 'Edit' ? Object.keys(Edit.shape) : ['edits'])];
  return edits && { title: `Edit ${name}`, parts: editParts(file, edits), shown };
}

function plainView(tool: string, input: ToolInput): View {
  const mcp = mcpView(tool);
  if (mcp) return mcp;
  const { command, description } = input;
  const own = typeof description === 'string' ? description.trim() : '';
  // A description that the title cannot hold whole is listed as well.
  const shown = maskedLine(own) === description ? ['description'] : [];
  if (['Bash', 'PowerShell', 'Monitor'].includes(tool) && typeof command === 'string') {
    return { title: own || 'Run a command', parts: [{ type: 'command', text: command }], shown: [...shown, 'command'] };
  }
  return { title: own || (TITLES.get(tool) ?? `Use ${tool}`), shown };
}

/** Everything that a tool call would do, as the person must see it before allowing it. */
export function toolCard(
  tool: string,
  input: ToolInput,
  cwd: string,
  project: string,
): Pick<Ask, 'title' | 'parts' | 'risks'> {
  const place = { cwd, project, home: homedir() };
  const named = mcpName(tool) ? undefined : (input.file_path ?? input.notebook_path ?? input.path);
  const file = typeof named === 'string' ? (locate(named, cwd, place) ?? resolve(cwd, named)) : undefined;
  const view = (file && fileView(tool, input, file)) || plainView(tool, input);
  const parts = [...(view.parts ?? []), ...otherFields(input, view.shown ?? [])];
  const risks = findRisks(parts, place, tool === 'PowerShell' ? 'powershell' : 'bash');
  const link = file ? linkWarning(file, place, parts.length) : { parts: [], risks: [] };
  return { title: maskedLine(view.title), parts: [...parts, ...link.parts], risks: [...risks, ...link.risks] };
}
