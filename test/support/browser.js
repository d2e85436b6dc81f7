import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { chromium } from 'playwright-core';
import which from 'which';
import { later } from './clean-up.js';
import { systemProgram } from './programs.js';

const { resolve } = createRequire(import.meta.url);

/** A name for loopback that browsers treat as plain HTTP on a LAN. The daemon needs it in `allowedHosts`. */
export const LAN_HOST = 'lan.test';
export const lanUrl = (box) => `http://${LAN_HOST}:${box.port}`;

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** Chromium from PATH, else from Debian's packages, else from Playwright's installer. */
export function chromiumPath() {
  const found = NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (found) return found;
  const isDebian = existsSync('/etc/os-release') && /^ID=debian$/m.test(readFileSync('/etc/os-release', 'utf8'));
  if (isDebian && process.getuid() === 0) return systemProgram('chromium');
  if (!existsSync(chromium.executablePath())) {
    const cli = join(dirname(resolve('playwright-core/package.json')), 'cli.js');
    execFileSync(process.execPath, [cli, 'install', '--no-shell', 'chromium'], { stdio: ['ignore', 2, 2] });
  }
  return chromium.executablePath();
}

/** A browser that can reach nothing but loopback. */
export async function launchBrowser() {
  const browser = await chromium.launch({
    executablePath: chromiumPath(),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--no-proxy-server',
      `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`,
    ],
  });
  later(() => browser.close());
  return browser;
}

/** A page with its own storage. `page.problems` collects script errors and CSP violations. */
export async function newPhone(browser, options) {
  const page = await (await browser.newContext({ ...PHONE, ...options })).newPage();
  page.setDefaultTimeout(15_000);
  page.problems = [];
  page.on('pageerror', (error) => page.problems.push(error.message));
  page.on('console', (line) => /Content.Security.Policy/i.test(line.text()) && page.problems.push(line.text()));
  return page;
}

/** Scans a fresh QR code and waits for the inbox. `prepare` gets the page before it opens; the rest is for the context. */
export async function pairedPage(box, { browser, role, url = box.url, prepare, ...options } = {}) {
  const page = await newPhone(browser ?? (await launchBrowser()), options);
  await prepare?.(page);
  await page.goto(`${url}/#pair=${(await box.code(role)).code}`);
  await page.getByRole('heading', { name: 'Inbox' }).waitFor();
  return page;
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });

/** What axe finds on the screen, and whether it scrolls sideways. */
export async function flaws(page) {
  if (!(await page.evaluate(() => 'axe' in window)))
    await page.evaluate(readFileSync(resolve('axe-core/axe.min.js'), 'utf8'));
  return page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false });
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    const { scrollWidth, clientWidth } = document.documentElement;
    return scrollWidth > clientWidth ? [...found, 'scrolls sideways'] : found;
  });
}
