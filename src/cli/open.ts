import { spawn } from 'node:child_process';
import { dirname } from 'node:path';
import { isOtherUser } from '../system/peer-user.ts';
import { callDaemon } from './daemon-client.ts';
import { deskServer } from './desk-server.ts';
import { dim } from './output.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** The page has the desk's powers, so this process serves it, on a port that no tunnel leads to. */
export async function open({ browser }: { browser: boolean }): Promise<void> {
  await callDaemon('GET', '/desk/status');
  const { app, secret } = await deskServer(() => {
    console.log('The set-up page is closed. Farhand goes on running.');
    process.exit(0);
  });
  // Every user can read the link in the browser's command line, and could be the first to use it.
  app.server.on('connection', (socket) => isOtherUser(socket) && socket.destroy());
  const link = `${await app.listen({ host: '127.0.0.1', port: 0 })}/#${secret}`;
  console.log(`The set-up page is at ${link}`);
  console.log(dim('The link works once, on this computer. Close the tab or press Ctrl-C when you are done.'));
  if (!browser) return;
  const [program = 'xdg-open', ...args] = OPENERS[process.platform] ?? [];
  const failed = (): void => console.log('No browser could be opened. Open the link yourself, or use `farhand pair`.');
  // Windows looks for a program in the current folder first.
  spawn(program, [...args, link], { cwd: dirname(process.execPath), detached: true, stdio: 'ignore' })
    .on('error', failed)
    .on('exit', (code) => code && failed());
}
