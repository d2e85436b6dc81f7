import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { later } from './clean-up.js';
import { freePort } from './loopback.js';
import { systemProgram } from './programs.js';
import { ROOT } from './sandbox.js';
import { until } from './until.js';

/** Has mkcert issue a certificate, from an authority that lives in the sandbox and that nothing else trusts. */
export function issueCertificate(box, names, label = 'site') {
  const CAROOT = join(box.top, 'ca');
  const [cert, key] = [`${label}.pem`, `${label}-key.pem`].map((file) => join(box.top, file));
  const args = ['-cert-file', cert, '-key-file', key, ...names];
  execFileSync(systemProgram('mkcert'), args, { env: { ...box.env, CAROOT }, stdio: 'pipe' });
  const caFile = join(CAROOT, 'rootCA.pem');
  return { cert, key, caFile, ca: readFileSync(caFile) };
}

const accepts = (port) =>
  new Promise((done) => {
    const socket = connect(port, '127.0.0.1', () => done(socket.destroy())).on('error', () => done(false));
  });

/** nginx on loopback in front of a sandbox's port, with the server block from the manual, after any `edit`. */
export async function nginx(box, { edit = (block) => block } = {}) {
  const port = await freePort();
  const folder = join(box.top, `nginx-${port}`);
  mkdirSync(folder);
  const { cert, key, ca, caFile } = issueCertificate(box, ['localhost', '127.0.0.1'], `nginx-${port}`);
  const [, documented] = /```nginx\n(.*?)```/s.exec(readFileSync(join(ROOT, 'docs/remote-access.md'), 'utf8'));
  const block = documented
    .replace('listen 443', `listen 127.0.0.1:${port}`)
    .replace('/etc/ssl/farhand/fullchain.pem', cert)
    .replace('/etc/ssl/farhand/privkey.pem', key)
    .replace('127.0.0.1:4271', `127.0.0.1:${box.port}`);
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((name) => `${name}_temp_path ${name};`);
  const config = join(folder, 'nginx.conf');
  const http = `http { access_log off; ${temporary.join(' ')}\n${edit(block)} }`;
  writeFileSync(config, `daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n${http}`);

  const args = ['-p', folder, '-c', config, '-e', 'stderr'];
  const child = spawn(systemProgram('nginx'), args, { env: box.env, stdio: ['ignore', 'ignore', 'pipe'] });
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const ended = once(child, 'exit');
  const stop = async () => child.kill('SIGKILL') && ended;
  later(stop);
  await until(
    () => accepts(port),
    () => `nginx to listen: ${log}`,
  );
  return { url: `https://localhost:${port}`, port, ca, caFile, stop };
}
