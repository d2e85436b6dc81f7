import { chromiumPath } from './browser.js';
import { claudeFolder, codexFolder, OLDEST_CLAUDE, systemProgram } from './programs.js';

export async function setup() {
  if (process.env.FARHAND_TEST_NO_PROGRAMS) return;
  systemProgram('tmux');
  await chromiumPath();
  await codexFolder();
  await claudeFolder();
  await claudeFolder(OLDEST_CLAUDE);
}
