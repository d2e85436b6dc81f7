import { type ChildProcess, fork } from 'node:child_process';
import { FarhandError } from '../../protocol/errors.ts';
import type { Questions } from './indexer.ts';

export interface Question {
  id: number;
  name: keyof Questions;
  about: object;
}
export type Answer = { id: number; value?: unknown } | { idle: true } | { failed: string };

interface Running {
  child: ChildProcess;
  open: Map<number, { resolve(value: unknown): void; reject(error: Error): void }>;
}

/** The indexer's process. It runs only while it has work, so its memory and its time are never the daemon's. */
export class IndexerChild {
  readonly #script: string;
  readonly #onFailure: (error: Error) => void;
  #running?: Running;
  #lastId = 0;

  constructor(script: string, onFailure: (error: Error) => void) {
    this.#script = script;
    this.#onFailure = onFailure;
  }

  ask<Name extends keyof Questions>(
    name: Name,
    about: Parameters<Questions[Name]>[0],
  ): Promise<Awaited<ReturnType<Questions[Name]>>> {
    return new Promise((resolve, reject) => {
      this.#running ??= this.#start();
      const id = ++this.#lastId;
      this.#running.open.set(id, { resolve, reject });
      this.#running.child.send({ id, name, about } satisfies Question);
    });
  }

  #start(): Running {
    const options = { execArgv: [], stdio: 'ignore' as const, windowsHide: true };
    const running: Running = { child: fork(this.#script, options), open: new Map() };
    const { child, open } = running;
    const end = (failure?: string): void => {
      if (this.#running !== running) return;
      this.#running = undefined;
      if (child.connected) child.disconnect();
      if (failure === undefined) return;
      const error = new FarhandError('file', `The history could not be read: ${failure}`);
      this.#onFailure(error);
      for (const { reject } of open.values()) reject(error);
    };
    child.on('error', ({ message }) => end(message));
    child.on('close', (code, signal) => end(`its process ended with ${signal ?? code}. Try again.`));
    child.on('message', (answer: Answer) => {
      if ('failed' in answer) end(answer.failed);
      else if ('id' in answer) {
        open.get(answer.id)?.resolve(answer.value);
        open.delete(answer.id);
      } else if (!open.size) end();
    });
    return running;
  }
}
