import { execFile } from 'node:child_process';

/** How to run a client of one tmux server. */
export interface TmuxServer {
  program: string;
  args: string[];
  options?: { cwd: string; env: NodeJS.ProcessEnv };
}

/** Runs a program and resolves with its output. Rejects with what it said when it fails. */
export function output(program: string, args: string[], input = '', options?: TmuxServer['options']): Promise<string> {
  return new Promise((resolve, reject) => {
    const limits = { timeout: 5000, maxBuffer: 64 * 1024 * 1024 };
    const child = execFile(program, args, { ...limits, ...options }, (error, stdout, stderr) =>
      error ? reject(new Error(`${program}: ${stderr.trim() || error.code}`)) : resolve(stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** A server of the user's: their default one where `socket` is undefined. */
export const userServer = (socket?: string): TmuxServer => ({
  program: 'tmux',
  args: ['-u', ...(socket ? ['-S', socket] : ['-L', 'default'])],
});

/** The socket that a `TMUX` variable names. */
export const socketOf = (variable?: string): string | undefined => variable?.replace(/,\d+,-?\d+$/, '');

export function tmux({ program, args, options }: TmuxServer, commands: string[], input?: string): Promise<string> {
  return output(program, [...args, ...commands], input, options);
}

/** The flags with which `paste-buffer` writes bytes as they are. Where it has -S, it otherwise escapes control keys. */
export async function rawPasteFlags(server: TmuxServer): Promise<string> {
  const usage = await tmux(server, ['list-commands']).catch(() => '');
  return /^paste-buffer .*\[-[a-z]*S/m.test(usage) ? '-drS' : '-dr';
}
