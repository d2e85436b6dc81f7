/** Many machines in one process, each with the real core and link. It runs bundled, in its hub's environment. */
import { randomUUID } from 'node:crypto';
import { callDaemon } from '../../src/cli/daemon-client.ts';
import { Uplink } from '../../src/network/link/uplink.ts';
import { linkApp } from '../../src/server/link-app.ts';
import { liveRoutes } from '../../src/server/routes/live.ts';
import { memoryCore } from '../support/memory-core.js';

const [machines, sessions] = process.argv.slice(2).map(Number);
const ACTIVITY_MS = 10_000;

async function simulate(count) {
  const { core, report } = memoryCore();
  const ids = ['s', ...Array.from({ length: sessions - 1 }, () => randomUUID())];
  const work = (id) =>
    report({ id, title: 'Mend the cart’s total', branch: 'main', contextUsed: Date.now() % 200_000 });
  for (const id of ids) {
    work(id);
    setTimeout(() => setInterval(work, ACTIVITY_MS, id), Math.random() * ACTIVITY_MS);
  }
  const uplink = new Uplink(core, {
    version: '1',
    tailnetAddresses: () => [],
    serve: () => linkApp(core, liveRoutes(core, { version: '1', id: 'simulated' }), () => uplink.joined),
  });
  const { url } = await callDaemon('POST', '/desk/link/invitations');
  await uplink.join({ url, role: 'approve', name: `machine-${count}` });
}

(async () => {
  for (let count = 0; count < machines; count++) await simulate(count);
})();
