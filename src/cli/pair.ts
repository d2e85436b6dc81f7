import qrcode from 'qrcode-terminal';
import type { Role } from '../protocol/roles.ts';
import { callDaemon } from './daemon-client.ts';
import { bold, dim, printJson } from './output.ts';

export function printQrCode(url: string): void {
  // White on black whatever the terminal's theme, since not every camera reads an inverted code.
  const [on, off] = process.stdout.isTTY ? ['\x1b[97;40m', '\x1b[0m'] : ['', ''];
  qrcode.generate(url, { small: true }, (code) => console.log(code.trimEnd().replace(/^.+$/gm, `  ${on}$&${off}`)));
}

export async function pair({ role, json }: { role: Role; json?: boolean }): Promise<void> {
  const { url, code } = await callDaemon<{ url: string; code: string }>('POST', '/desk/pair', { role });
  if (json) return printJson({ url, code });
  printQrCode(url);
  console.log(`\nScan this with your phone's camera, or open ${url}`);
  console.log(`You can also type the code ${bold(code)} in the app.`);
  console.log(dim(`It works once, within 10 minutes, and gives the ${role} role. \`farhand pair\` makes another.`));
}
