import type { X509Certificate } from 'node:crypto';
import type { Server } from 'node:http';
import type { Socket } from 'node:net';
import type { Expose } from '../protocol/expose.ts';
import type { Listeners } from './listeners.ts';

/** An open way to reach the daemon over HTTPS. */
export interface Way {
  url: string;
  /** Further host names that it answers to. */
  names?: string[];
  /** Set while it is impaired but worth keeping. */
  problem?: string;
  /** The authority that a phone has to trust. */
  root?: X509Certificate;
  /** Takes over each new connection, where the daemon itself speaks TLS. */
  accept?(socket: Socket): void;
  /** Called every few seconds. Throws once the way has to be opened anew. */
  check(): void | Promise<void>;
  close?(): void;
}

export interface Opening {
  wanted: Expose;
  listeners: Listeners;
  /** The phone app's server. */
  server: Server;
  /** For files of its own. */
  folder: string;
  /** The address that phones were last given. */
  lastUrl?: string;
  /** Whether a person waits for the outcome. */
  asked: boolean;
  signal: AbortSignal;
}

export const hostOf = (url: string): string => new URL(url).hostname.replace(/^\[|\]$/g, '');

/** Each way's code loads only when it is used. */
export async function openWay(opening: Opening): Promise<Way | undefined> {
  switch (opening.wanted.mode) {
    case 'off':
      return undefined;
    case 'tailscale':
      return (await import('./tailscale.ts')).openTailscale(opening);
    case 'cloudflared':
      return (await import('./public-tunnels.ts')).openCloudflared(opening);
    case 'ngrok':
      return (await import('./public-tunnels.ts')).openNgrok(opening);
    case 'mkcert':
      return (await import('./mkcert.ts')).openMkcert(opening);
    case 'cert':
      return (await import('./own-certificate.ts')).openOwnCertificate(opening);
    case 'url':
      return (await import('./reverse-proxy.ts')).openReverseProxy(opening);
  }
}
