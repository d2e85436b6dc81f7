import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { LAN_HOST, launchBrowser, newPhone } from '../support/browser.js';
import { later } from '../support/clean-up.js';
import { playedSession } from '../support/hook-caller.js';
import { serve } from '../support/loopback.js';
import { SAMPLES } from '../support/sample-prompts.js';
import { started } from '../support/sandbox.js';
import { median } from './measure.js';

const THROTTLE = { offline: false, latency: 150, downloadThroughput: 200_000, uploadThroughput: 90_000 };

/** Notes the time just after the frame in which Allow can first be tapped. */
function noteTappable() {
  new MutationObserver((_, observer) => {
    if (![...document.querySelectorAll('button:enabled')].some(({ textContent }) => textContent === 'Allow')) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => Object.assign(window, { tappableAt: performance.now() })));
  }).observe(document, { childList: true, subtree: true });
}

async function phoneAt(browser, port, token) {
  const url = `http://${LAN_HOST}:${port}`;
  const page = await newPhone(browser);
  await page.context().addCookies([{ name: 'farhand', value: token, url }]);
  return { page, url };
}

async function opens(browser, port, token) {
  const seen = { cold: [], warm: [], bytes: [] };
  for (let round = 0; round < 9; round++) {
    const { page, url } = await phoneAt(browser, port, token);
    await page.addInitScript(noteTappable);
    const tools = await page.context().newCDPSession(page);
    let bytes = 0;
    tools.on('Network.loadingFinished', ({ encodedDataLength }) => (bytes += encodedDataLength));
    await tools.send('Network.enable');
    await tools.send('Network.emulateNetworkConditions', THROTTLE);
    await tools.send('Emulation.setCPUThrottlingRate', { rate: 4 });
    for (const visit of ['cold', 'warm']) {
      await page.goto(url, { waitUntil: 'commit' });
      // Asking the page anything sooner would take its processor away from it.
      await delay(1200);
      seen[visit].push(await (await page.waitForFunction(() => window.tappableAt)).jsonValue());
      if (visit === 'cold') seen.bytes.push(bytes / 1000);
    }
    await page.context().close();
  }
  return { cold: median(seen.cold), warm: median(seen.warm), kB: median(seen.bytes) };
}

/** The bytes that an open page and the daemon exchange in a quiet minute, counted by a proxy between them. */
async function idleKilobytes(browser, box, token) {
  let bytes = 0;
  const proxy = createServer((near) => {
    const far = connect(box.port, '127.0.0.1');
    for (const end of [near, far]) end.on('data', ({ length }) => (bytes += length)).on('error', () => {});
    near.pipe(far).pipe(near);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  later(() => void proxy.close());
  const { page, url } = await phoneAt(browser, proxy.address().port, token);
  await page.goto(url);
  await delay(5000);
  bytes = 0;
  await delay(60_000);
  return bytes / 1000;
}

export default async function (row) {
  const box = await started({ config: { allowedHosts: [LAN_HOST] } });
  const phone = await box.pair();
  SAMPLES.command(playedSession(box));
  await phone.card();
  const bare = await serve((_, response) =>
    response.setHeader('content-type', 'text/html').end('<button>Allow</button>'),
  );
  const browser = await launchBrowser();
  const [floor, ours] = [await opens(browser, bare.port, ''), await opens(browser, box.port, phone.token)];
  row('Open → tappable, throttled, cold', ours.cold, 'ms', 450, ['a static page with one button', floor.cold]);
  row('Open → tappable, throttled, warm', ours.warm, 'ms', 300, ['a static page with one button', floor.warm]);
  row('First screen', ours.kB, 'kB', 40, ['a static page with one button', floor.kB]);
  if (!process.env.FARHAND_BENCH_QUICK)
    row('Idle traffic a minute', await idleKilobytes(browser, box, phone.token), 'kB', 1);
}
