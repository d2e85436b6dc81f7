import { farhandPaths } from '../system/paths.ts';
import { installService, isInstalled, removeService, serviceFor } from '../system/service/install.ts';
import { daemonStatus } from './daemon-client.ts';
import { printJson } from './output.ts';
import { ensureDaemon } from './start.ts';

const paths = farhandPaths();
const service = serviceFor(paths);

export async function install(): Promise<void> {
  const { running } = await ensureDaemon(paths, false);
  await installService(service, paths);
  console.log(`Farhand now starts when you log in, and again after a crash (${service.kind}: ${service.file}).`);
  if (service.hint) console.log(service.hint);
  if (!running) console.log('It is running. `farhand start` adds the hooks and pairs a phone, if that is still to do.');
}

export async function remove(): Promise<void> {
  if (!(await removeService(service, paths))) return console.log('The service is not installed.');
  console.log('Farhand no longer starts when you log in. If it is running, it goes on until `farhand stop`.');
}

export async function status({ json }: { json?: boolean }): Promise<void> {
  const installed = isInstalled(service);
  const enabled = installed && (await service.enabled());
  const running = (await daemonStatus()) !== undefined;
  if (json) return printJson({ installed, enabled, running, file: service.file });
  if (enabled) console.log(`Farhand starts when you log in (${service.kind}: ${service.file}).`);
  else console.log(`The service is ${installed ? 'switched off' : 'not installed'}. Run \`farhand service install\`.`);
  console.log(running ? 'Farhand is running.' : 'Farhand is not running. Start it with `farhand start`.');
}
