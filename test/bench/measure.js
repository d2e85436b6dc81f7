import { readFileSync } from 'node:fs';

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** The median of what `sample` returns over several runs. */
export async function medianOf(runs, sample) {
  const values = [];
  for (let run = 0; run < runs; run++) values.push(await sample(run));
  return median(values);
}

export async function timed(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A process's resident memory in MB: now, or with `VmHWM` at its peak. Linux only. */
export const memoryOf = (pid, field = 'VmRSS') =>
  Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(new RegExp(`${field}:\\s+(\\d+)`))[1]) / 1024;

/** Resolves with the time at which a socket from `openSocket` next gets a message that fits, and that message. */
export const nextMessage = ({ socket }, fits) =>
  new Promise((resolve) => {
    socket.on('message', function listener(data) {
      const message = JSON.parse(data);
      if (!fits(message)) return;
      socket.off('message', listener);
      resolve({ at: performance.now(), message });
    });
  });
