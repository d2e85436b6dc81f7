import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import { diffPart } from '../../core/diff.ts';
import { maskedLine } from '../../core/mask.ts';
import { findRisks } from '../../core/risks/index.ts';
import type { Part } from '../../protocol/content.ts';
import type { Ask, Decision } from '../../protocol/requests.ts';
import { denialText, field, linkWarning, mcpView, note, otherFields, writeParts } from '../card-parts.ts';
import { readCurrent } from '../disk.ts';
import { editPart } from '../feed-items.ts';
import { type ToolInput, toolSummary } from '../tool-summary.ts';
import { applyChunks, type FilePatch, parsePatch, side } from './patch.ts';

/** Where a call runs. */
export interface Setting {
  project: string;
  cwd: string;
  /** The folder that a patch's paths start from, if Codex has said. */
  patchFolder?: string;
}

interface View {
  title: string;
  parts: Part[];
  shown: string[];
  summary?: string;
}

const VERBS = { Add: 'Create', Update: 'Edit', Delete: 'Delete' } as const;

function fileParts({ action, path, moveTo, chunks }: FilePatch, folder: string): Part[] {
  const file = resolve(folder, path);
  if (action === 'Add')
    return writeParts(file, chunks.flatMap((chunk) => side(chunk, '+').map((line) => `${line}\n`)).join(''));
  const { text, problem = text === undefined ? 'does not exist' : 'does not match this patch' } = readCurrent(file);
  if (action === 'Delete') {
    const diff: Part = { ...diffPart(file, text ?? '', ''), change: 'delete' };
    return text === undefined ? [note(`The file ${problem}, so what it holds is not shown.`), diff] : [diff];
  }
  const before = text?.replaceAll('\r\n', '\n');
  const after = before === undefined ? undefined : applyChunks(before, chunks);
  const change =
    after === undefined
      ? [
          note(`The file ${problem}, so this shows only the patch’s own lines. Line numbers are not the file’s.`),
          editPart(
            file,
            chunks.map(({ lines }) => ({ oldStart: 1, newStart: 1, lines })),
          ),
        ]
      : [diffPart(file, before, after)];
  if (!moveTo) return change;
  // The new place is a diff too, so that it gets its own risk flags and shows what it replaces.
  const target = resolve(folder, moveTo);
  return [...change, field('Moves to', target), ...writeParts(target, after ?? '')];
}

function patchView(patch: string, { cwd, patchFolder }: Setting): View {
  const files = parsePatch(patch);
  const [first] = files ?? [];
  const parts = patchFolder
    ? []
    : [note(`Codex did not say which folder these paths start from. This assumes ${cwd}.`)];
  // Each diff is made against the disk, which a second change to the same file would not start from.
  const paths = files?.flatMap(({ path, moveTo }) =>
    [path, moveTo ?? []].flat().map((one) => resolve(patchFolder ?? cwd, one)),
  );
  if (!files || !first || new Set(paths).size !== paths?.length)
    return {
      title: 'Apply a patch',
      parts: [...parts, field('Folder', patchFolder ?? cwd), field('Patch', patch)],
      shown: ['command'],
    };
  return {
    title: files.length > 1 ? `Change ${files.length} files` : `${VERBS[first.action]} ${basename(first.path)}`,
    summary: maskedLine(files.map(({ path }) => path).join(', ')),
    parts: [...parts, ...files.flatMap((file) => fileParts(file, patchFolder ?? cwd))],
    shown: ['command'],
  };
}

function commandView(command: string, description: unknown, { cwd, project }: Setting): View {
  const own = typeof description === 'string' ? description.trim() : '';
  const shown = maskedLine(own) === description ? ['command', 'description'] : ['command'];
  const parts: Part[] = [{ type: 'command', text: command }, ...(cwd === project ? [] : [field('Folder', cwd)])];
  return { title: own || 'Run a command', parts, shown };
}

function viewOf(tool: string, { command, description }: ToolInput, setting: Setting): View {
  if (tool === 'apply_patch' && typeof command === 'string') return patchView(command, setting);
  if (tool === 'Bash' && typeof command === 'string') return commandView(command, description, setting);
  return { title: `Use ${tool}`, parts: [], shown: [], ...mcpView(tool) };
}

/** Everything that a call would do. Codex takes no "always" and no interrupt from a hook. */
export function askFor(tool: string, input: ToolInput, setting: Setting): Ask {
  const view = viewOf(tool, input, setting);
  const place = { cwd: setting.cwd, project: setting.project, home: homedir() };
  const parts = [...view.parts, ...otherFields(input, view.shown)];
  const risks = findRisks(parts, place);
  for (const part of view.parts) {
    const link = part.type === 'diff' ? linkWarning(part.path, place, parts.length) : undefined;
    parts.push(...(link?.parts ?? []));
    risks.push(...(link?.risks ?? []));
  }
  const [title, summary] = [maskedLine(view.title), view.summary ?? toolSummary(tool, input, setting.project)];
  return { kind: 'permission', tool, title, summary, parts, risks, suggestions: [], capabilities: ['note'] };
}

export function hookOutput({ action, note: said }: Decision): object {
  const denial = { behavior: 'deny', message: denialText('The user declined this action', said) };
  const decision = action === 'allow' ? { behavior: 'allow' } : denial;
  return { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } };
}
