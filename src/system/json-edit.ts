import { type JSONPath, type Node, parseTree } from 'jsonc-parser';

export interface JsonEdit {
  /** Missing parents are made. An index of -1, or one past the end, appends. */
  path: JSONPath;
  /** Undefined removes. */
  value: unknown;
  /** Puts the value before the array item at `path`, not in its place. */
  insert?: boolean;
}

/** The value at `path` is not of the kind that an edit needs. */
export class JsonShapeError extends Error {
  readonly path: JSONPath;

  constructor(path: JSONPath, expected: string) {
    super(`${path.length > 0 ? `"${path.join('.')}"` : 'the top level'} should be ${expected}`);
    this.path = path;
  }
}

const end = (node: Node): number => node.offset + node.length;
const splice = (text: string, from: number, to: number, put = ''): string => text.slice(0, from) + put + text.slice(to);
const held = (member: Node | undefined): Node | undefined =>
  member?.type === 'property' ? member.children?.[1] : member;

/** Of duplicate keys the last counts, as it does for JSON.parse. */
function memberOf(parent: Node | undefined, key: string | number): Node | undefined {
  if (typeof key === 'number') return parent?.type === 'array' ? parent.children?.[key] : undefined;
  return parent?.type === 'object' ? parent.children?.findLast((pair) => pair.children?.[0]?.value === key) : undefined;
}

export const nodeAt = (text: string, path: JSONPath): Node | undefined =>
  path.reduce<Node | undefined>((node, key) => held(memberOf(node, key)), parseTree(text));

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

const lineBreak = (text: string): string => /\r?\n/.exec(text)?.[0] ?? '\n';
const indentStep = (text: string): string => /\n([ \t]+)\S/.exec(text)?.[1] ?? '  ';

/** Whether a container's members go on lines of their own. An empty one follows its parent. */
function isSpread(text: string, node: Node | undefined): boolean {
  if (!node) return true;
  if (node.type === 'property' || !node.children?.length) return isSpread(text, node.parent);
  return text.slice(node.offset, node.children.at(-1)?.offset).includes('\n');
}

function print(text: string, value: unknown, parent: Node | undefined, indent: string): string {
  if (!isSpread(text, parent)) return JSON.stringify(value);
  return JSON.stringify(value, null, indentStep(text)).replaceAll('\n', lineBreak(text) + indent);
}

function addMember(text: string, parent: Node, key: string | number, value: unknown): string {
  const next = memberOf(parent, key);
  const beside = next ?? parent.children?.at(-1);
  const spread = isSpread(text, parent);
  const outer = indentAt(text, parent.offset);
  const indent = beside ? indentAt(text, beside.offset) : outer + indentStep(text);
  const gap = spread ? lineBreak(text) + indent : '';
  const label = typeof key === 'string' ? `${JSON.stringify(key)}:${spread ? ' ' : ''}` : '';
  const member = label + print(text, value, parent, indent);
  if (next) return splice(text, next.offset, next.offset, `${member},${gap}`);
  if (beside) return splice(text, end(beside), end(beside), `,${gap}${member}`);
  return splice(text, parent.offset + 1, end(parent) - 1, gap + member + (spread ? lineBreak(text) + outer : ''));
}

/** Takes out the member at `path`: exactly the text that adding it puts in. A key that it hid counts again. */
export function cutJson(text: string, path: JSONPath): string {
  const node = nodeAt(text, path);
  const member = node?.parent?.type === 'property' ? node.parent : node;
  if (!member?.parent?.children) return text;
  const index = member.parent.children.indexOf(member);
  const [before, after] = [member.parent.children[index - 1], member.parent.children[index + 1]];
  if (before) return splice(text, end(before), end(member));
  if (after) return splice(text, member.offset, after.offset);
  return splice(text, member.parent.offset + 1, end(member.parent) - 1);
}

/** The value at `path` as it is written. */
export function jsonSource(text: string, path: JSONPath): string | undefined {
  const node = nodeAt(text, path);
  return node && text.slice(node.offset, end(node));
}

export function replaceJsonSource(text: string, path: JSONPath, source: string): string {
  const node = nodeAt(text, path);
  return node ? splice(text, node.offset, end(node), source) : text;
}

/**
 * Changes one value in valid JSON and no other byte. The `modify` of jsonc-parser will not do:
 * it formats neighbouring lines anew, and edits the first of two equal keys.
 */
export function editJson(text: string, edit: JsonEdit): string {
  const { path, value, insert } = edit;
  if (value === undefined) {
    const rest = cutJson(text, path);
    return rest !== text && typeof path.at(-1) === 'string' ? editJson(rest, edit) : rest;
  }
  const key = path.at(-1) ?? '';
  const isIndex = typeof key === 'number';
  const node = nodeAt(text, path);
  if (node && !(insert && isIndex)) {
    if (JSON.stringify(JSON.parse(text.slice(node.offset, end(node)))) === JSON.stringify(value)) return text;
    return splice(text, node.offset, end(node), print(text, value, node.parent, indentAt(text, node.offset)));
  }
  const above = path.slice(0, -1);
  const parent = nodeAt(text, above);
  if (!parent) return editJson(text, { path: above, value: isIndex ? [value] : { [key]: value } });
  if (parent.type !== (isIndex ? 'array' : 'object')) {
    throw new JsonShapeError(above, isIndex ? 'a list' : 'an object');
  }
  return addMember(text, parent, key, value);
}
