/** Redraws every picture in docs/images from the real product: `npm run build && node test/screenshots.js [folder]`. */
import { join } from 'node:path';
import { button, pairedPage } from './support/browser.js';
import { cleanUp } from './support/clean-up.js';
import { playedSession } from './support/hook-caller.js';
import { realClaude } from './support/real-claude.js';
import { SAMPLES } from './support/sample-prompts.js';
import { ROOT, started } from './support/sandbox.js';
import { bash, say, use } from './support/scripted-model.js';
import { prompt, reply, toolCall, toolResult } from './support/transcript.js';

const folder = process.argv[2] ?? join(ROOT, 'docs/images');
const PHONE = { width: 390, height: 844 };
const TASK = 'Fix the rounding error at checkout';
const [BEFORE, AFTER] = ['return net + net * rate;', 'return net + Math.round(net * rate);'];
const CART =
  'export function total(items) {\n  // Prices are in cents.\n  return items.reduce(\n    (sum, item) => sum + item.price,\n    0,\n  );\n}\n';
const TYPED = {
  api: ['ls --color -1 /usr | head -8', 'bin'],
  docs: ["printf '\\e[32m✓\\e[m page %s\\n' 1 2 3 4 5 6", 'page 6'],
  shop: ["vim -u NONE -N -c 'syntax on | set number background=dark' cart.js", 'reduce'],
};

const box = await started();
let page;

async function shoot(name, colorScheme = 'light') {
  await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
  await page.waitForFunction(
    () => !document.querySelector('.loading, .source, .stale-bar, .toast, .button:disabled:not(.dim)'),
  );
  // The picture should name neither this computer nor the sandbox.
  const shown = await page.evaluate((home) => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) {
      const text = texts.currentNode;
      text.data = text.parentElement.matches('.machine') ? 'laptop' : text.data.replaceAll(home, '/home/me');
    }
    document.activeElement.blur();
    return document.body.textContent;
  }, box.home);
  if (shown.includes(box.top)) throw new Error(`${name} shows a path of this computer`);
  await page.screenshot({ path: join(folder, `${name}.png`) });
}

const open = (route) => page.goto(`${box.url}/#${route}`);
const checkOut = (project, branch) => box.write(join(box.home, project, '.git/HEAD'), `ref: refs/heads/${branch}\n`);

async function played(project, gitBranch, task) {
  const session = playedSession(box, { cwd: join(box.home, project) });
  checkOut(project, gitBranch);
  session.log({ ...prompt(task), gitBranch });
  await session.tell('UserPromptSubmit', { prompt: task });
  return session;
}

async function cards(phone) {
  const shop = await played('shop', 'fix-checkout', TASK);
  for (const [name, scheme] of Object.entries({ question: 'light', plan: 'dark', diff: 'dark', command: 'light' })) {
    SAMPLES[name](shop, box);
    const card = await phone.card();
    await page.locator(`#request-${card.id}`).waitFor();
    await shoot(name, scheme);
    const answers = card.questions?.map(() => ({ options: [0] }));
    if (name !== 'command') await phone.decide(card, { action: 'allow', answers });
  }
  await open('/sessions');
  await page.getByRole('searchbox').waitFor();
  await shoot('sessions');
  await open('/');
  await page.setViewportSize({ width: 1280, height: 800 });
  SAMPLES.diff(shop, box);
  await page.locator('.diff').waitFor();
  await shoot('wide');
  await page.setViewportSize(PHONE);
  await shop.tell('SessionEnd', { reason: 'other' });
}

async function steering(session) {
  session.log(
    reply('I will look at how the routes are set up first.'),
    toolCall('read', 'Read', { file_path: join(box.home, 'api/src/routes.js') }),
    toolResult('read', 'export const routes = [];'),
    reply('There are six public routes. I will give each 60 requests a minute.'),
  );
  await open(`/sessions/${session.id}`);
  await button(page, 'Pause').click();
  await button(page, 'Resume').waitFor();
  const message = page.getByRole('textbox', { name: 'Message' });
  await message.fill('Leave the health check without a limit');
  await button(page, 'Send').click();
  await button(page, 'Attach and more').click();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), page.getByText('Photo or file').click()]);
  await chooser.setFiles({ name: 'error.png', mimeType: 'image/png', buffer: await page.screenshot() });
  await button(page, 'Remove error.png').waitFor();
  await message.fill('This is what users see');
  await shoot('steering');
}

async function watching(phone) {
  const file_path = box.write('src/total.js', `export function total(net, rate) {\n  ${BEFORE}\n}\n`);
  const turns = [
    [say('I will start with how the total is worked out.'), use('Read', { file_path })],
    [use('Edit', { file_path, old_string: BEFORE, new_string: AFTER })],
    [bash('node --check src/total.js', 'Check the syntax')],
    [
      say(
        `Tax was left in fractions of a cent. It is now **rounded once**, on the total:\n\n\`\`\`js\n${AFTER}\n\`\`\``,
      ),
    ],
    [bash('git push origin fix-checkout', 'Push the fix')],
  ];
  const claude = await realClaude(box, turns, { args: ['--allowedTools', 'Edit,Bash(node *)'] });
  await claude.type(TASK);
  await open(`/sessions/${(await phone.session(({ route }) => route === 'typed')).id}`);
  await page.getByText('Worked for').waitFor();
  await shoot('session');
  await claude.type('Good, push it');
  await page.getByRole('article').waitFor();
  await shoot('session-card', 'dark');
}

async function terminals() {
  box.write(join(box.home, '.bash_profile'), "PS1='\\[\\e[34m\\]\\W\\[\\e[m\\] $ '\n");
  await page.setViewportSize({ ...PHONE, height: 560 });
  for (const [project, [command, shown]] of Object.entries(TYPED)) {
    box.write(join(box.home, project, 'cart.js'), CART);
    const session = playedSession(box, { cwd: join(box.home, project) });
    await session.tell('SessionStart', { source: 'startup' });
    await open(`/sessions/${session.id}/shell`);
    await page.locator('.xterm-rows', { hasText: `${project} $` }).waitFor();
    await page.locator('.terminal-frame').tap();
    await page.keyboard.type(`${command}\n`);
    await page.locator('.xterm-rows', { hasText: shown }).waitFor();
  }
  await shoot('terminal');
  await open(`/sessions/terminals/tiles`);
  for (const [, shown] of Object.values(TYPED)) await page.locator('.terminal-tile', { hasText: shown }).waitFor();
  await shoot('tiles');
}

try {
  const phone = await box.pair('approve', 'iPhone');
  page = await pairedPage(box, { role: 'control', viewport: PHONE, deviceScaleFactor: 2, isMobile: false });
  const api = await played('api', 'main', 'Add rate limits to the public routes');
  const docs = await played('docs', 'search', 'Rebuild the search index');
  await docs.tell('Stop', { last_assistant_message: 'The index now covers all 214 pages.' });
  await cards(phone);
  await steering(api);
  await terminals();
  await page.setViewportSize(PHONE);
  await watching(phone);
} finally {
  await cleanUp();
}
