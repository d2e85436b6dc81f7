import { chromiumPath } from './browser.js';
import { claudeFolder, OLDEST_CLAUDE, systemProgram } from './programs.js';

export async function setup() {
  systemProgram('tmux');
  await chromiumPath();
  await claudeFolder();
  await claudeFolder(OLDEST_CLAUDE);
}
