import { createHash } from 'node:crypto';
import { existsSync, lstatSync, readdirSync, rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { FarhandError } from '../../protocol/errors.ts';
import { editGuestBytes } from '../../system/guest-bytes.ts';
import { launcherCommand } from '../../system/launcher.ts';
import type { Paths } from '../../system/paths.ts';

const skillText = (launcher: string): string => `---
name: farhand
description: Sets up and troubleshoots Farhand, which lets the user approve and watch Claude Code from a phone. Use when the user says "set up phone approvals", or wants to pair a phone, get alerts on it or reach it away from home, or says that prompts or alerts do not reach the phone.
---

# Phone approvals with Farhand

Walk the user through the steps below one at a time, and skip those that are already done.
If \`farhand\` is not on PATH, use this in its place, also in what you ask the user to type:

    ${launcher}

## Rules

- A pairing code, a set-up link and an ntfy topic are keys, and must stay out of this conversation. Never run
  \`farhand\` alone, \`farhand start\`, \`pair\`, \`open\` or \`notify setup\` yourself, since they print those. Ask the user
  to run them in a terminal of their own, not with \`!\` here, and not to paste the output. Do not read Farhand's files.
- Run \`farhand expose\`, or change \`host\`, \`allowedHosts\` or \`controlOnLan\`, only when the user has asked for that very
  thing. Say first that cloudflared and ngrok put the pairing page on the public internet.
- Give a device the \`control\` role only when the user asks for it. \`approve\` is enough to answer prompts.
- Change Claude Code's settings only with the user's consent.

## Steps

1. Run \`farhand doctor --json\`. Each check has a \`result\` and, unless it is \`ok\`, a \`fix\`. Exit code 1 only means
   that something is left to do.
2. If the daemon is down or the hooks are missing, have the user run \`farhand start\`.
3. Pair: have the user run \`farhand open\` (without a desktop, \`farhand pair\`) and scan the QR code with a phone on the
   same network or tailnet. Confirm with \`farhand devices\`.
4. Offer alerts: "Set up ntfy" on that page, or \`farhand notify setup\`. Then run \`farhand notify test\` and ask whether
   the alert arrived.
5. Ask whether it should work away from home. Tailscale keeps it private, so suggest that first.
6. Offer to start Farhand at each login, with \`farhand service install\`.
7. Run \`farhand doctor\` again and sum up. The next permission prompt will show on the phone and in the terminal, and
   the first answer counts.
`;

/** The last line holds a hash of the rest, so that a file which anyone has changed is known to be theirs. */
const sealed = (text: string): string =>
  `${text}\n<!-- farhand ${createHash('sha256').update(text).digest('hex').slice(0, 16)} -->\n`;
const isOwn = (bytes: Buffer): boolean => sealed(String(bytes).replace(/\n<!-- farhand \w+ -->\n$/, '')) === `${bytes}`;

export const skillPath = (home: string): string => join(home, 'skills', 'farhand', 'SKILL.md');

export function installSkill(home: string, paths: Paths): Promise<boolean> {
  const path = skillPath(home);
  return editGuestBytes(path, paths.backups, (bytes) => {
    if (!bytes || isOwn(bytes)) return Buffer.from(sealed(skillText(launcherCommand(paths))));
    const fix = 'To get Farhand’s own, move it away and try again.';
    throw new FarhandError('file', `${path} was written or edited by someone else, and was left as it is. ${fix}`);
  });
}

export async function removeSkill(home: string, paths: Paths): Promise<'removed' | 'kept' | 'absent'> {
  const path = skillPath(home);
  if (!existsSync(path)) return 'absent';
  if (!(await editGuestBytes(path, paths.backups, (bytes) => (bytes && isOwn(bytes) ? undefined : bytes))))
    return 'kept';
  const folder = dirname(path);
  if (lstatSync(folder).isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  return 'removed';
}
