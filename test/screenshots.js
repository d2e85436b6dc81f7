/** Redraws the README's pictures from the real daemon: `npm run build && node test/screenshots.js [folder]`. */
import { join } from 'node:path';
import { launchBrowser, pairedPage } from './support/browser.js';
import { cleanUp } from './support/clean-up.js';
import { playedSession } from './support/hook-caller.js';
import { SAMPLES } from './support/sample-prompts.js';
import { ROOT, started } from './support/sandbox.js';
import { prompt } from './support/transcript.js';

const folder = process.argv[2] ?? join(ROOT, 'docs/images');

try {
  const box = await started();
  const api = await box.pair('approve', 'iPhone');
  const page = await pairedPage(box, { browser: await launchBrowser(), deviceScaleFactor: 2, isMobile: false });

  async function shoot(name, colorScheme = 'light') {
    await page.emulateMedia({ colorScheme });
    await page.waitForFunction(
      () => !document.querySelector('.loading, .source, .stale-bar, .button:disabled:not(.dim)'),
    );
    // The picture should name neither this computer nor the sandbox.
    await page.evaluate((home) => {
      for (const text of document.querySelector('.machine')?.childNodes ?? []) text.data = 'laptop';
      for (const { firstChild } of document.querySelectorAll('.diff-head code'))
        firstChild.data = firstChild.data.replace(home, '/home/me');
    }, box.home);
    await page.screenshot({ path: join(folder, `${name}.png`) });
  }
  async function session(project, gitBranch, task) {
    const played = playedSession(box, { cwd: join(box.home, project) });
    box.write(join(box.home, project, '.git/HEAD'), `ref: refs/heads/${gitBranch}\n`);
    played.log({ ...prompt(task), gitBranch });
    await played.tell('UserPromptSubmit', { prompt: task });
    return played;
  }
  const shop = await session('shop', 'fix-checkout', 'Fix the rounding error at checkout');
  await session('api', 'main', 'Add rate limits to the public routes');
  await (await session('docs', 'search', 'Rebuild the search index')).tell('Stop', {
    last_assistant_message: 'The index now covers all 214 pages.',
  });

  for (const [name, scheme] of [
    ['question', 'light'],
    ['plan', 'dark'],
    ['diff', 'dark'],
    ['command', 'light'],
  ]) {
    SAMPLES[name](shop, box);
    const card = await api.card();
    await page.locator(`#request-${card.id}`).waitFor();
    await shoot(name, scheme);
    const answers = card.questions?.map(() => ({ options: [0] }));
    if (name !== 'command') await api.decide(card, { action: 'allow', answers });
  }
  await page.getByRole('link', { name: 'Sessions' }).click();
  await page.getByRole('searchbox').waitFor();
  await shoot('sessions');
  await page.getByRole('link', { name: 'Inbox' }).click();
  await page.setViewportSize({ width: 1280, height: 800 });
  SAMPLES.diff(shop, box);
  await page.locator('.diff').waitFor();
  await shoot('wide');
} finally {
  await cleanUp();
}
