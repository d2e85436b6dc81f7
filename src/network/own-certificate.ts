import type { X509Certificate } from 'node:crypto';
import { isIP } from 'node:net';
import { FarhandError } from '../protocol/errors.ts';
import { daysLeft, readCertificate } from './certificate.ts';
import { tlsDoor } from './tls-door.ts';
import { hostOf, type Opening, type Way } from './way.ts';

const WARN_DAYS = 2;

/** Wildcards are left out, since they name no one host. */
const namesIn = ({ subjectAltName = '' }: X509Certificate): string[] =>
  subjectAltName.split(', ').flatMap((entry) => /^DNS:([\w.-]+)$/.exec(entry)?.[1] ?? []);

export async function openOwnCertificate({ wanted, listeners, server }: Opening): Promise<Way> {
  const { certFile, keyFile } = wanted;
  if (!certFile || !keyFile) throw new FarhandError('invalid', 'Run `farhand expose cert --cert FILE --key FILE`.');
  const addressIn = (x509: X509Certificate): Pick<Way, 'url' | 'names'> => {
    const names = namesIn(x509);
    const own = listeners.urls().map(({ url }) => hostOf(url));
    const choices = wanted.name ? [wanted.name] : [...names.filter((name) => name !== 'localhost'), ...own, ...names];
    const host = choices.find((name) => (isIP(name) ? x509.checkIP(name) : x509.checkHost(name, { subject: 'never' })));
    if (host) return { url: listeners.urlOf(host, 'https'), names };
    const covered = x509.subjectAltName ?? 'no host name';
    throw new FarhandError('invalid', `${certFile} covers ${covered}. Give --name a name that it covers.`);
  };

  let current = await readCertificate(certFile, keyFile);
  const door = tlsDoor(server, current);
  const way: Way = {
    ...addressIn(current.x509),
    accept: door.accept,
    async check() {
      try {
        const next = await readCertificate(certFile, keyFile);
        Object.assign(way, addressIn(next.x509));
        if (next.cert !== current.cert) door.renew(next);
        current = next;
        const soon = daysLeft(next.x509) < WARN_DAYS;
        way.problem = soon ? `${certFile} expires on ${next.x509.validTo}. Renew it.` : undefined;
      } catch (error) {
        if (daysLeft(current.x509) < 0) throw error;
        way.problem = `${(error as Error).message} The previous certificate stays in use.`;
      }
    },
  };
  return way;
}
