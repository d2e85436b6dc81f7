import { createHash } from 'node:crypto';
import { resolve } from 'node:path';

const KEPT = 200;
const FILE_FIELDS = ['file_path', 'notebook_path'];
const NAMING_FIELDS = ['command', 'url', 'query', 'pattern', 'skill'];
/** Claude Code rewrites the input of these on the way, and never runs two at once. */
const NAMED_BY_TOOL = new Set(['AskUserQuestion', 'ExitPlanMode']);

/** Names a tool call in a way that its prompt and its transcript lines share. A prompt carries no call id. */
export function callKey(agentId: string | undefined, tool: string, input: unknown, cwd: string): string {
  const fields = Object(input) as Record<string, unknown>;
  const text = (names: string[]): string | undefined =>
    names.map((name) => fields[name]).find((value) => typeof value === 'string');
  const builtIn = !tool.startsWith('mcp__');
  const file = builtIn ? text(FILE_FIELDS) : undefined;
  const named = file ? resolve(cwd, file) : builtIn ? text(NAMING_FIELDS) : undefined;
  const what = NAMED_BY_TOOL.has(tool) ? '' : (named ?? JSON.stringify(Object.entries(fields).sort()));
  return `${agentId ?? ''} ${tool} ${createHash('sha256').update(what).digest('base64')}`;
}

interface Prompt {
  id: string;
  key: string;
  at: number;
  open: boolean;
}

/**
 * Pairs prompts with the signs that a call has got past its prompt: it started, was declined or gave a result.
 * Each call settles one prompt, so that of two identical prompts the other stays open.
 */
export class CallLedger {
  #prompts: Prompt[] = [];
  #unpaired: { key: string; at: number }[] = [];
  readonly #settled = new Set<string>();

  /** Returns false when the call is already past its prompt, as when the desk answered during a restart. */
  asked(prompt: Omit<Prompt, 'open'>): boolean {
    // Signs from before the clock was set back would pass for this prompt's.
    this.#unpaired = this.#unpaired.filter(({ at }) => at < Date.now() + 1000);
    const sign = this.#unpaired.find(({ key, at }) => key === prompt.key && at > prompt.at);
    if (sign) this.#unpaired = this.#unpaired.filter((other) => other !== sign);
    else this.#prompts = [...this.#prompts, { ...prompt, open: true }];
    return !sign;
  }

  /** The prompt's card has gone, but its call has yet to show up and must not be taken for a twin's. */
  closed(id: string): void {
    const prompt = this.#prompts.find((other) => other.id === id);
    if (prompt) prompt.open = false;
    const stale = new Set(this.#prompts.filter(({ open }) => !open).slice(0, -KEPT));
    this.#prompts = this.#prompts.filter((other) => !stale.has(other));
  }

  /** Returns the id of the open prompt that this call settles, if there is one. */
  settled(callId: string, key: string, at: number): string | undefined {
    if (this.#settled.has(callId)) return undefined;
    this.#settled.add(callId);
    if (this.#settled.size > KEPT * 5) this.#settled.delete(this.#settled.values().next().value as string);
    const twins = this.#prompts.filter((prompt) => prompt.key === key && prompt.at < at);
    const prompt = twins.find(({ open }) => !open) ?? twins[0];
    if (!prompt) this.#unpaired = [...this.#unpaired.slice(-KEPT), { key, at }];
    this.#prompts = this.#prompts.filter((other) => other !== prompt);
    return prompt?.open ? prompt.id : undefined;
  }

  /** A new turn: calls that never showed up no longer will. */
  forgetClosed(before: number): void {
    this.#prompts = this.#prompts.filter(({ open, at }) => open || at > before);
  }
}
