import type { DaemonStatus } from '../protocol/desk.ts';
import { callDaemon, daemonStatus } from './daemon-client.ts';
import { bold, count, printJson, urlTable } from './output.ts';

export async function status({ json }: { json?: boolean }): Promise<void> {
  const found = await daemonStatus();
  if (json) {
    const urls = found?.urls.map(({ url }) => url) ?? [];
    return printJson({ running: found !== undefined, pid: found?.pid ?? null, port: found?.port ?? null, urls });
  }
  if (!found) return console.log('Farhand is not running. Start it with `farhand start`.');
  console.log(`${bold(`Farhand ${found.version} is running`)} (pid ${found.pid}).\n\n${urlTable(found.urls)}\n`);
  console.log(
    `${count(found.devices, 'device')}, ${count(found.sessions, 'session')}, ${count(found.requests, 'open request')}.`,
  );
}

export async function url(): Promise<void> {
  const { urls } = await callDaemon<DaemonStatus>('GET', '/desk/status');
  for (const phone of urls) console.log(phone.url);
}
