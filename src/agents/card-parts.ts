import { diffPart } from '../core/diff.ts';
import { isOutside, isSecret, type Place } from '../core/risks/paths.ts';
import type { Part, Risk } from '../protocol/content.ts';
import { followLinks, readCurrent } from './disk.ts';
import { mcpName, type ToolInput } from './tool-summary.ts';

export const field = (name: string, value: unknown): Part => ({
  type: 'field',
  name,
  text: typeof value === 'string' ? value : JSON.stringify(value, null, 2),
});

export const note = (text: string): Part => field('Note', text);

export const otherFields = (input: ToolInput, shown: string[]): Part[] =>
  Object.entries(input)
    .filter(([name]) => !shown.includes(name))
    .map(([name, value]) => field(name, value));

export function mcpView(tool: string): { title: string; parts: Part[] } | undefined {
  const mcp = mcpName(tool);
  return (
    mcp && {
      title: `Use ${mcp.tool} from ${mcp.server}`,
      parts: [field('MCP server', mcp.server), field('Tool', mcp.tool)],
    }
  );
}

/** Where a link leads, when that is not what the path seems to say. `part` is the index that the new part gets. */
export function linkWarning(file: string, place: Place, part: number): { parts: Part[]; risks: Risk[] } {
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

/** Bare text would reach the model as if the tool had failed with it, so a denial opens with `refusal`. */
export const denialText = (refusal: string, said: string | undefined): string =>
  said?.trim() ? `${refusal} and said: ${said}` : `${refusal}.`;

export function writeParts(file: string, content: string): Part[] {
  const { text, problem } = readCurrent(file);
  const diff = diffPart(file, text, content);
  if (problem) {
    return [note(`The file ${problem}, so what this replaces is not shown.`), { ...diff, change: 'overwrite' }];
  }
  return [text === undefined ? diff : { ...diff, change: 'overwrite' }];
}
