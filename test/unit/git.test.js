import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { openRepository } from '../../src/system/git.ts';
import { newRepository } from '../support/repository.js';
import { scratchFolder } from '../support/scratch-folder.js';

afterEach(() => vi.unstubAllEnvs());

test('git is bounded in output and time, and its absence is named', async () => {
  const cwd = scratchFolder();
  newRepository({ cwd, env: { HOME: cwd, PATH: process.env.PATH } });
  for (const name of ['HOME', 'XDG_CONFIG_HOME', 'GIT_DIR']) vi.stubEnv(name, cwd);
  const { git } = await openRepository(join(cwd, '.git/hooks'));
  expect(await git(['symbolic-ref', 'HEAD'], { maxBytes: 4 })).toEqual({ text: 'refs', cut: true });
  await expect(git(['rev-parse', '--verify', 'nothing'])).rejects.toThrow(/Git failed: fatal/);

  execFileSync('mkfifo', [join(cwd, 'pipe')]);
  appendFileSync(join(cwd, '.git/config'), '[include]\npath = ../pipe\n');
  await expect(git(['status'], { timeoutMs: 100 })).rejects.toThrow(/longer than 0.1 seconds/);

  vi.stubEnv('PATH', cwd);
  await expect(openRepository(cwd)).rejects.toThrow(/not installed/);
});
