import { execFile } from 'node:child_process';

/** Runs a program and resolves with its output. Rejects with what it said when it fails. */
export function output(program: string, args: string[], input = ''): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(program, args, { timeout: 5000, maxBuffer: 64 * 1024 * 1024 }, (error, stdout, stderr) =>
      error ? reject(new Error(`${program}: ${stderr.trim() || error.code}`)) : resolve(stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Runs tmux commands on one server: the user's default one where `socket` is undefined. */
export function tmux(socket: string | undefined, args: string[], input?: string): Promise<string> {
  return output('tmux', ['-u', ...(socket ? ['-S', socket] : ['-L', 'default']), ...args], input);
}
