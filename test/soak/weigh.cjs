/** Preloaded into the daemon. On SIGUSR2 it collects its garbage and writes down what is left. */
const { renameSync, writeFileSync } = require('node:fs');

process.on('SIGUSR2', () => {
  globalThis.gc();
  const path = `${process.env.HOME}/weight.json`;
  writeFileSync(
    `${path}.part`,
    JSON.stringify({ ...process.memoryUsage(), open: process.getActiveResourcesInfo().length }),
  );
  renameSync(`${path}.part`, path);
});
