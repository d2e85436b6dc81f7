import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import * as z from 'zod';
import { maskedLine } from '../../core/mask.ts';
import { findRisks } from '../../core/risks/index.ts';
import { isOutside, isSecret, locate, type Place } from '../../core/risks/paths.ts';
import type { Part, Risk } from '../../protocol/content.ts';
import type { Ask } from '../../protocol/requests.ts';
import { followLinks } from './disk.ts';
import { Edit, editParts, notebookParts, writeParts } from './file-changes.ts';
import { mcpName, type ToolInput } from './tool-summary.ts';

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

export const field = (name: string, value: unknown): Part => ({
  type: 'field',
  name,
  text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
});

export const otherFields = (input: ToolInput, shown: string[]): Part[] =>
  Object.entries(input)
    .filter(([name]) => !shown.includes(name))
    .map(([name, value]) => field(name, value));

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
  const mcp = mcpName(tool);
  if (mcp) {
    return {
      title: `Use ${mcp.tool} from ${mcp.server}`,
      parts: [field('MCP server', mcp.server), field('Tool', mcp.tool)],
    };
  }
  const { command, description } = input;
  const own = typeof description === 'string' ? description.trim() : '';
  // A description that the title cannot hold whole is listed as well.
  const shown = maskedLine(own) === description ? ['description'] : [];
  if (['Bash', 'PowerShell', 'Monitor'].includes(tool) && typeof command === 'string') {
    return { title: own || 'Run a command', parts: [{ type: 'command', text: command }], shown: [...shown, 'command'] };
  }
  return { title: own || (TITLES.get(tool) ?? `Use ${tool}`), shown };
}

/** Where a link leads, when that is not what the path seems to say. `part` is the index that the new part gets. */
function linkWarning(file: string, place: Place, part: number): { parts: Part[]; risks: Risk[] } {
  const target = followLinks(file);
  const risks: Risk[] = [];
  const span = { part, start: 0, end: target.length };
  if (target !== file) {
    if (isOutside(target, { ...place, project: followLinks(place.project) })) {
      risks.push({ kind: 'outside-project', label: 'A link leads outside the project', ...span });
    }
    if (isSecret(target))
      risks.push({ kind: 'secret', label: 'A link leads to a file that may hold secrets', ...span });
  }
  return { parts: risks.length ? [field('Links to', target)] : [], risks };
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
