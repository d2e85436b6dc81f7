import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { FarhandError } from '../protocol/errors.ts';
import { errorCode } from '../system/files.ts';

export interface Certificate {
  cert: string;
  key: string;
  x509: X509Certificate;
}

const MOST_BYTES = 2 ** 20;
const invalid = (message: string): FarhandError => new FarhandError('invalid', message);

async function readPem<Parsed>(path: string, what: string, parse: (pem: string) => Parsed): Promise<[string, Parsed]> {
  try {
    const file = await stat(path);
    if (!file.isFile() || file.size > MOST_BYTES) throw new Error('Not a small file');
    const pem = new TextDecoder().decode(await readFile(path));
    return [pem, parse(pem)];
  } catch (error) {
    const code = errorCode(error) ?? '';
    throw invalid(/^E[A-Z]+$/.test(code) ? `${path} cannot be read (${code}).` : `${path} is not ${what}.`);
  }
}

export const daysLeft = ({ validTo }: X509Certificate): number => (Date.parse(validTo) - Date.now()) / 86_400_000;

/** Reads a certificate and its key, and refuses them unless they belong together and are in date. */
export async function readCertificate(certFile: string, keyFile: string): Promise<Certificate> {
  const [cert, x509] = await readPem(certFile, 'a PEM certificate', (pem) => new X509Certificate(pem));
  const [key, privateKey] = await readPem(keyFile, 'a PEM private key without a passphrase', createPrivateKey);
  if (!x509.checkPrivateKey(privateKey))
    throw invalid(`${keyFile} is not the key of the first certificate in ${certFile}.`);
  if (daysLeft(x509) < 0) throw invalid(`${certFile} expired on ${x509.validTo}. Renew it.`);
  if (Date.parse(x509.validFrom) > Date.now())
    throw invalid(`${certFile} is not valid before ${x509.validFrom}. Check this computer's clock.`);
  return { cert, key, x509 };
}
