/** Redraws the pictures of docs/terminals.md: `npm run build && node test/terminal-screenshots.js [folder]`. */
import { join } from 'node:path';
import { pairedPage } from './support/browser.js';
import { cleanUp } from './support/clean-up.js';
import { playedSession } from './support/hook-caller.js';
import { ROOT, started } from './support/sandbox.js';

const folder = process.argv[2] ?? join(ROOT, 'docs/images');
const CART =
  'export function total(items) {\n  // Prices are in cents.\n  return items.reduce(\n    (sum, item) => sum + item.price,\n    0,\n  );\n}\n';
const TYPED = {
  api: ['ls --color -1 /usr | head -8', 'bin'],
  docs: ["printf '\\e[32m✓\\e[m page %s\\n' 1 2 3 4 5 6", 'page 6'],
  shop: ["vim -u NONE -N -c 'syntax on | set number background=dark' cart.js", 'reduce'],
};

try {
  const box = await started();
  box.write(join(box.home, '.bash_profile'), "PS1='\\[\\e[34m\\]\\W\\[\\e[m\\] $ '\n");
  const page = await pairedPage(box, { role: 'control', deviceScaleFactor: 2, viewport: { width: 390, height: 560 } });
  for (const [project, [command, shown]] of Object.entries(TYPED)) {
    box.write(join(box.home, project, 'cart.js'), CART);
    const session = playedSession(box, { cwd: join(box.home, project) });
    await session.tell('SessionStart', { source: 'startup' });
    await page.goto(`${box.url}/#/sessions/${session.id}/shell`);
    await page.locator('.xterm-rows', { hasText: `${project} $` }).waitFor();
    await page.locator('.terminal-frame').tap();
    await page.keyboard.type(`${command}\n`);
    await page.locator('.xterm-rows', { hasText: shown }).waitFor();
  }
  await page.screenshot({ path: join(folder, 'terminal.png') });
  await page.goto(`${box.url}/#/sessions/terminals/tiles`);
  for (const [, shown] of Object.values(TYPED)) await page.locator('.terminal-tile', { hasText: shown }).waitFor();
  await page.screenshot({ path: join(folder, 'tiles.png') });
} finally {
  await cleanUp();
}
