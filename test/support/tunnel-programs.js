import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { later } from './clean-up.js';
import { isGone, ROOT } from './sandbox.js';

/** A folder of stand-ins. As the whole PATH, it keeps the real tailscale, cloudflared and ngrok out of reach. */
export function tunnelPrograms(parent) {
  const folder = join(parent, 'stand ins');
  mkdirSync(folder);
  for (const name of ['tailscale', 'cloudflared', 'ngrok']) {
    const words = [process.execPath, join(ROOT, 'test/support/tunnel-stand-in.js'), folder, name];
    writeFileSync(join(folder, name), `#!/bin/sh\nexec '${words.join("' '")}' "$@"\n`, { mode: 0o755 });
  }
  const runsFile = join(folder, 'runs.jsonl');
  const programs = {
    folder,
    /** Sets how they behave: `fails`, `network`, and Tailscale's lasting `served` config. */
    script(script) {
      writeFileSync(join(folder, 'next.json'), JSON.stringify(script));
      renameSync(join(folder, 'next.json'), join(folder, 'script.json'));
    },
    running() {
      const runs = existsSync(runsFile) ? readFileSync(runsFile, 'utf8').trim().split('\n').map(JSON.parse) : [];
      return runs.filter(({ pid }) => !isGone(pid));
    },
  };
  programs.script({});
  later(() => programs.running().map(({ pid }) => process.kill(pid, 'SIGKILL')));
  return programs;
}
