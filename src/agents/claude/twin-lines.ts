import type { HookLine } from '../../core/agent.ts';

interface Twin {
  key: string;
  line: HookLine;
  /** Its card has gone because one of the twins was answered at the desk, which need not have been this one. */
  spare: boolean;
}

/**
 * The hooks of identical prompts cannot be told apart. When the desk answers one, all stay held, and the last
 * card's decision goes to every one that is left. Claude Code ignores it for a prompt that is already answered.
 */
export class TwinLines {
  readonly #twins = new Map<string, Twin>();

  /** Returns the line that the request should use. */
  join(key: string, id: string, line: HookLine): HookLine {
    const twin = { key, line, spare: false };
    this.#twins.set(id, twin);
    return {
      onClose: (listener) => line.onClose(listener),
      release: () => twin.spare || line.release(),
      answer: (output, receipt) => {
        line.answer(output, receipt);
        this.#twins.delete(id);
        for (const spare of this.#lastSpares(key)) spare.answer(output);
      },
    };
  }

  mayBeAnother(id: string): void {
    const twin = this.#twins.get(id);
    if (twin) twin.spare = true;
  }

  /** The request has ended. */
  leave(id: string): void {
    const twin = this.#twins.get(id);
    if (!twin?.spare) this.#twins.delete(id);
    for (const spare of twin ? this.#lastSpares(twin.key) : []) spare.release();
  }

  /** Gives up the spare lines of a prompt once none of its cards is left. */
  #lastSpares(key: string): HookLine[] {
    const left = [...this.#twins].filter(([, twin]) => twin.key === key);
    if (left.some(([, { spare }]) => !spare)) return [];
    for (const [id] of left) this.#twins.delete(id);
    return left.map(([, { line }]) => line);
  }
}
