import path from 'node:path';

/** Where an agent works. All are absolute paths. */
export interface Place {
  cwd: string;
  project: string;
  home: string;
}

const LONGEST_PATH = 4096;
const SINK = /^(\/dev\/(null|zero|tty|std(in|out|err)|fd\/\d+)|nul|\$null)$/i;
const SECRET_NAME =
  /^(\.env([.*_-].*|rc)?|.+\.(env|pem|key|p12|pfx|jks|keystore|ppk|kdbx|tfvars|tfstate)|id_(rsa|dsa|ecdsa|ed25519)[\w*-]*|[._]netrc|\.(npmrc|pypirc|pgpass|my\.cnf|htpasswd|git-credentials|vault-token|dev\.vars)|\.?(credentials|secrets?)\.(json|ya?ml|toml)|(service[-_]account|client_secret).*\.json)$/;
const SECRET_PLACE =
  /(^|\/)(\.(ssh|aws|gnupg|azure|kube|password-store)|\.config\/(gcloud|gh)|\.docker\/config\.json|\.codex\/auth\.json|library\/keychains|etc\/g?shadow|run\/secrets|proc\/[^/]+\/environ)(\/|$)/;
const PUBLIC_NAME =
  /[._-](example|sample|template|dist|defaults|pub)(\.\w+)?$|^known_hosts$|^(process|meta|import\.meta)\.env$/;

const flavour = ({ project }: Place): path.PlatformPath => (/^([a-z]:|\\\\)/i.test(project) ? path.win32 : path.posix);

/** The absolute path, or undefined where it cannot be known. `cwd` is undefined after a `cd` to such a place. */
export function locate(file: string, cwd: string | undefined, place: Place): string | undefined {
  if (file.length > LONGEST_PATH || SINK.test(file)) return undefined;
  const paths = flavour(place);
  let full = file.replace(/^~(?=$|[\\/])/, () => place.home);
  // Git Bash spells C:\ as /c/.
  if (paths === path.win32) full = full.replace(/^\/([a-z])(\/|$)/i, '$1:/');
  if (cwd === undefined && !paths.isAbsolute(full)) return undefined;
  const found = paths.resolve(cwd ?? place.project, full);
  return found.length > LONGEST_PATH ? undefined : found;
}

/** Whether an absolute path lies outside the project. */
export function isOutside(file: string | undefined, place: Place): boolean {
  if (file === undefined) return false;
  const paths = flavour(place);
  const route = paths.relative(place.project, file);
  return route.split(paths.sep)[0] === '..' || paths.isAbsolute(route);
}

/** Whether a path's name says that it holds keys or passwords. */
export function isSecret(file: string): boolean {
  if (file.length > LONGEST_PATH || file.includes('\n')) return false;
  const plain = file.toLowerCase().replaceAll('\\', '/');
  const name = plain.slice(plain.lastIndexOf('/') + 1);
  return !PUBLIC_NAME.test(name) && (SECRET_NAME.test(name) || SECRET_PLACE.test(plain));
}
