import { spawn } from 'node:child_process';
import { FarhandError } from '../../protocol/errors.ts';
import type { NoteList, NoteQuery } from '../../protocol/vault.ts';

const IDLE_MS = 10_000;
const MOST_WAITING = 8;

type Search = (root: string, query: NoteQuery) => Promise<NoteList>;

function start(script: string, onEnd: () => void): Search {
  const child = spawn(process.execPath, [script], { stdio: ['ignore', 'ignore', 'ignore', 'ipc'], windowsHide: true });
  /** The process answers in the order that it was asked. */
  const waiting: { resolve(list: NoteList): void; reject(error: Error): void }[] = [];
  let ended = false;
  function end(): void {
    if (ended) return;
    ended = true;
    onEnd();
    child.kill();
    for (const { reject } of waiting) reject(new FarhandError('file', 'The search broke off. Try again.'));
  }
  const idle = setTimeout(() => waiting.length || end(), IDLE_MS).unref();
  child.on('error', end).on('close', end);
  child.on('message', (list: NoteList) => {
    waiting.shift()?.resolve(list);
    idle.refresh();
  });
  return (root, query) =>
    new Promise((resolve, reject) => {
      if (waiting.length === MOST_WAITING) throw new FarhandError('conflict', 'The vault is busy. Try again shortly.');
      waiting.push({ resolve, reject });
      child.send({ root, query });
    });
}

/** Runs queries in a process that ends soon after the last, so that their time and memory are never the daemon's. */
export function searcher(script: string): Search {
  let running: Search | undefined;
  return (root, query) => {
    running ??= start(script, () => {
      running = undefined;
    });
    return running(root, query);
  };
}
