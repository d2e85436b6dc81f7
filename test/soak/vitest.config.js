import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/soak/soak.js'],
    setupFiles: ['test/support/each-file.js'],
    hookTimeout: 60_000,
    disableConsoleIntercept: true,
    expect: { poll: { timeout: 15_000, interval: 100 } },
  },
});
