export interface Rule {
  tool: string;
  /** What stands in the brackets, as written. */
  pattern?: string;
}

export function parseRule(text: string): Rule | undefined {
  const [, tool, pattern] = /^([\w*-]+)(?:\((.*)\))?$/s.exec(text) ?? [];
  return tool ? { tool, pattern } : undefined;
}

export const printRule = (tool: string, content?: string): string =>
  content ? `${tool}(${content.replace(/[\\()]/g, '\\$&')})` : tool;

export const isShell = (tool: string): boolean => tool === 'Bash' || tool === 'PowerShell';

/** A rule's pattern in one spelling: `*` for none, and ` *` for the older `:*`. */
export const wildcardOf = ({ tool, pattern = '*' }: Rule): string =>
  isShell(tool) ? pattern.replace(/:\*$/, ' *') : pattern;

/** No regular expression is built, since a rule in a project's file could make one run for ever. */
function fits(wildcard: string, text: string): boolean {
  const [first = '', ...pieces] = wildcard.split(/(?<!\\)\*/);
  const last = pieces.pop();
  if (last === undefined) return text === first;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.startsWith(first) && text.endsWith(last) && at <= text.length - last.length;
}

/** Whether `rule` matches every call that `other` does. Path patterns are compared only roughly. */
export function covers(rule: string, other: string): boolean {
  const [wide, narrow] = [parseRule(rule), parseRule(other)];
  if (!wide || !narrow) return false;
  const isServer = wide.tool.startsWith('mcp__') && narrow.tool.startsWith(`${wide.tool}__`);
  if (!isServer && !fits(wide.tool, narrow.tool)) return false;
  const [wildcard, text] = [wildcardOf(wide), wildcardOf(narrow)];
  return fits(wildcard, text) || (isShell(wide.tool) && /^[^*]+ \*$/.test(wildcard) && wildcard === `${text} *`);
}
