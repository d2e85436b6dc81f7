import { spawn } from 'node:child_process';

/** Progress reports would go to stderr, and be taken for a failure. */
const WINDOWS_SCRIPT = `
$ProgressPreference = 'SilentlyContinue'
$power = Add-Type -PassThru -Name Power -MemberDefinition '[DllImport("kernel32.dll")] public static extern int SetThreadExecutionState(int flags);'
[void]$power::SetThreadExecutionState(0x80000001)
[void][Console]::OpenStandardInput().ReadByte()`;

/** Each holds off sleep until its input ends, which it also does when the daemon is killed. The screen still locks. */
function inhibitor(): [program: string, args: string[]] {
  if (process.platform === 'darwin') return ['caffeinate', ['-i', 'cat']];
  if (process.platform !== 'win32') {
    return ['systemd-inhibit', ['--what=sleep', '--who=Farhand', '--why=An agent is working or waiting', 'cat']];
  }
  const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64');
  return ['powershell.exe', ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-EncodedCommand', script]];
}

/** Keeps the computer from sleeping until the returned function is called. */
export function inhibitSleep(failed: (why: string) => void): () => void {
  const [program, args] = inhibitor();
  const holder = spawn(program, args, { stdio: ['pipe', 'ignore', 'pipe'], windowsHide: true });
  holder.on('error', ({ message }) => failed(message));
  holder.stderr?.once('data', (text) => failed(`${program}: ${String(text).trim()}`));
  return () => void holder.stdin?.destroy();
}
