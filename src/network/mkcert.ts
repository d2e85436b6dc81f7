import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { makePrivateFolder } from '../system/files.ts';
import { type Certificate, daysLeft, readCertificate } from './certificate.ts';
import { runProgram } from './programs.ts';
import { tlsDoor } from './tls-door.ts';
import { hostOf, type Opening, type Way } from './way.ts';

const RENEW_DAYS = 30;

/** Serves a certificate for the machine's addresses of the moment. `mkcert -install` is left to the user. */
export async function openMkcert({ wanted, listeners, server, folder }: Opening): Promise<Way> {
  const env = wanted.caRoot ? { CAROOT: wanted.caRoot } : {};
  const [certFile, keyFile] = [join(folder, 'mkcert.pem'), join(folder, 'mkcert-key.pem')];
  const hosts = (): string[] => {
    const all = [...listeners.urls().map(({ url }) => hostOf(url)), ...listeners.hostNames(), 'localhost'];
    return [...new Set(all)].filter((host) => /^[\w:][\w.:-]*$/.test(host));
  };
  const issue = async (names: string[]): Promise<Certificate> => {
    makePrivateFolder(folder);
    await runProgram('mkcert', ['-cert-file', certFile, '-key-file', keyFile, ...names], env);
    return readCertificate(certFile, keyFile);
  };

  let covered = hosts();
  let current = await issue(covered);
  const caRoot = (await runProgram('mkcert', ['-CAROOT'], env)).trim();
  const door = tlsDoor(server, current);
  return {
    get url() {
      return listeners.urlOf(covered[0] ?? '', 'https');
    },
    root: new X509Certificate(await readFile(join(caRoot, 'rootCA.pem'))),
    accept: door.accept,
    async check() {
      const names = hosts();
      if (String(names) === String(covered) && daysLeft(current.x509) > RENEW_DAYS) return;
      current = await issue(names);
      door.renew(current);
      covered = names;
    },
  };
}
