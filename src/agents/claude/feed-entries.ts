import { diffPart } from '../../core/diff.ts';
import type { Part } from '../../protocol/content.ts';
import { otherFields } from '../card-parts.ts';
import { editPart, type Item, notice, said } from '../feed-items.ts';
import { type ToolInput, toolSummary } from '../tool-summary.ts';
import { todosOf } from './todos.ts';
import { type Block, type Entry, isPrompt } from './transcript-line.ts';

const IMAGE_TYPES = /^image\/(png|jpeg|gif|webp)$/;

const textOf = (blocks: Block[]): string => blocks.flatMap(({ text }) => text ?? []).join('\n');
const imagesOf = (blocks: Block[]): string[] =>
  blocks.flatMap(({ source }) =>
    source && IMAGE_TYPES.test(source.media_type) ? `data:${source.media_type};base64,${source.data}` : [],
  );

function tagged(text: string, tag: string): string | undefined {
  const [from, to] = [text.indexOf(`<${tag}>`), text.lastIndexOf(`</${tag}>`)];
  return from !== -1 && to > from ? text.slice(from + tag.length + 2, to).trim() : undefined;
}

/** Commands, their output and Claude Code's own remarks are all written as if the user had said them. */
function fromUser(blocks: Block[]): Item[] {
  const text = textOf(blocks);
  if (text.startsWith('[Request interrupted by user')) return notice('info', 'Interrupted');
  switch (text.match(/^<([a-z-]+)>/)?.[1]) {
    case 'task-notification':
      return notice('info', tagged(text, 'summary') ?? 'Background work has ended');
    case 'command-name':
    case 'command-message':
      return said('prompt', `${tagged(text, 'command-name') ?? ''} ${tagged(text, 'command-args') ?? ''}`.trim());
    case 'bash-input':
      return said('prompt', `!${tagged(text, 'bash-input')}`);
    case 'bash-stdout':
    case 'local-command-stdout':
    case 'local-command-stderr':
      return notice('output', text.replace(/<\/?(bash|local-command)-std(out|err)>/g, '').trim());
    default:
      return said('prompt', text, imagesOf(blocks));
  }
}

/** The files have moved on since, so a call is shown from its input alone. Its result has the true diff. */
function inputParts(tool: string, input: ToolInput): Part[] {
  const { command, plan, file_path: path, content, old_string: before, new_string: after } = input;
  if (tool.startsWith('mcp__')) return otherFields(input, []);
  if (typeof command === 'string')
    return [{ type: 'command', text: command }, ...otherFields(input, ['command', 'description'])];
  if (typeof plan === 'string') return [{ type: 'markdown', text: plan }];
  if (typeof path === 'string' && typeof content === 'string') return [diffPart(path, undefined, content)];
  if (typeof path === 'string' && typeof before === 'string' && typeof after === 'string') {
    return [diffPart(path, `${before}\n`, `${after}\n`)];
  }
  return otherFields(input, []);
}

function call({ id = '', name = '', input }: Block, cwd: string): Item {
  const todos = name === 'TodoWrite' ? todosOf(Object(input).todos) : undefined;
  return {
    content: todos
      ? { type: 'todos', todos }
      : { type: 'tool', callId: id, tool: name, summary: toolSummary(name, input, cwd) },
    detail: () => ({ parts: inputParts(name, Object(input)) }),
  };
}

function changeOf({
  filePath: path,
  type,
  content,
  structuredPatch: hunks,
}: NonNullable<Entry['toolUseResult']>): Extract<Part, { type: 'diff' }> | undefined {
  if (!path || !hunks) return undefined;
  if (type === 'create') return diffPart(path, undefined, content ?? '');
  return editPart(path, hunks);
}

function result(
  { tool_use_id: callId = '', is_error: failed = false, content = [] }: Block,
  { toolUseResult = {} }: Entry,
): Item {
  const diff = changeOf(toolUseResult);
  const output = (): string => textOf(content).replace(/^<tool_use_error>|<\/tool_use_error>$/g, '');
  return {
    content: {
      type: 'result',
      callId,
      failed,
      added: diff?.added,
      removed: diff?.removed,
      subagentId: toolUseResult.agentId,
    },
    detail: () => (diff ? { parts: [diff] } : { output: output(), images: imagesOf(content) }),
  };
}

function fromSystem(entry: Entry): Item[] {
  const {
    subtype,
    durationMs,
    content = '',
    compactMetadata,
    level,
    hookAdditionalContext = [],
    hookErrors = [],
  } = entry;
  if (subtype === 'stop_hook_summary')
    return [...hookAdditionalContext, ...hookErrors].flatMap((text) => notice('output', text));
  if (subtype === 'turn_duration' && durationMs !== undefined)
    return [{ content: { type: 'turn', durationMs }, detail: () => ({}) }];
  if (subtype === 'local_command') return fromUser([{ type: 'text', text: content }]);
  if (subtype === 'compact_boundary') {
    return notice(
      'compaction',
      compactMetadata?.trigger === 'auto' ? 'Context compacted automatically' : 'Context compacted',
    );
  }
  return level === 'error' || level === 'warning' ? notice('error', content) : [];
}

export function itemsOf(entry: Entry): Item[] {
  const blocks = entry.message?.content ?? [];
  switch (entry.type) {
    case 'system':
      return fromSystem(entry);
    case 'attachment':
      return entry.attachment?.type === 'queued_command' ? fromUser(entry.attachment.prompt ?? []) : [];
    case 'user':
      if (isPrompt(entry)) return fromUser(blocks);
      return blocks.filter(({ type }) => type === 'tool_result').map((block) => result(block, entry));
    case 'assistant':
      if (entry.isApiErrorMessage) return notice('error', textOf(blocks));
      return blocks.flatMap((block) => {
        if (block.type === 'tool_use') return call(block, entry.cwd ?? '');
        return block.type === 'thinking' ? said('thinking', block.thinking ?? '') : said('reply', block.text ?? '');
      });
    default:
      return [];
  }
}
