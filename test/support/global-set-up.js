import { chromiumPath } from './browser.js';
import { claudeFolder, codexFolder, OLDEST_CLAUDE, systemProgram } from './programs.js';

export async function setup() {
  systemProgram('tmux');
  await chromiumPath();
  await codexFolder();
  await claudeFolder();
  await claudeFolder(OLDEST_CLAUDE);
}
