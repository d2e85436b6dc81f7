/** One way for a phone to reach the daemon. */
export interface PhoneUrl {
  url: string;
  kind: 'https' | 'tailscale' | 'lan' | 'loopback';
}

/** What a running daemon tells the CLI of itself. */
export interface DaemonStatus {
  pid: number;
  port: number;
  /** The `host` setting in force; empty for the default addresses. */
  host: string;
  /** Which of the two came from an option or the environment, and so outlast a change of config. */
  pinned: { port: boolean; host: boolean };
  urls: PhoneUrl[];
  version: string;
  build: string;
  devices: number;
  sessions: number;
  requests: number;
}

/** The one message that a starting daemon sends the CLI. */
export type StartReport = { ready: true } | { ready: false; message: string };
