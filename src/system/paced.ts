import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 3;

/** For long loops: the function returns a promise to await whenever other work is due a turn. */
export function pacer(): () => Promise<void> | undefined {
  let until = performance.now() + SLICE_MS;
  const rest = async (): Promise<void> => {
    await setImmediate();
    until = performance.now() + SLICE_MS;
  };
  return () => (performance.now() > until ? rest() : undefined);
}

/** Visits items until `visit` says stop, without holding up the event loop. */
export async function paced<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<void> {
  const due = pacer();
  for (const item of items) {
    if (visit(item) === 'stop') return;
    const rest = due();
    if (rest) await rest;
  }
}
