import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const IMPORTED_PACKAGE = /(?:from |import\()'((?:@[\w-]+\/)?\w[\w.-]*)[/']/g;

function withDependencies(root, name, parent = root) {
  const folder = [parent, root].map((base) => join(base, 'node_modules', name)).find(existsSync);
  const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return [folder, ...Object.keys(dependencies).flatMap((other) => withDependencies(root, other, folder))];
}

/** Some packages ship no licence file. The MIT licence asks that its text goes with every copy. */
function withoutFile(root, name, license, author) {
  if (name.startsWith('@xterm/')) return readFileSync(join(root, 'node_modules/@xterm/xterm/LICENSE'), 'utf8').trim();
  if (license !== 'MIT') throw new Error(`${name} has no licence file, and its licence is ${license}`);
  const holder = author?.name ?? author ?? `the authors of ${name}`;
  return readFileSync(join(root, 'LICENSE'), 'utf8')
    .trim()
    .replace(/^Copyright .*/m, () => `Copyright (c) ${holder}`);
}

/** The licences of the packages bundled into the given modules and into the phone app. */
export function licenceNotices(root, modules) {
  const bundled = modules.map((id) => id.match(/^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/)?.[0]);
  const onPhone = readdirSync(join(root, 'web'), { recursive: true })
    .filter((file) => /\.tsx?$/.test(file))
    .flatMap((file) => [...readFileSync(join(root, 'web', file), 'utf8').matchAll(IMPORTED_PACKAGE)])
    .flatMap(([, name]) => withDependencies(root, name));
  const notices = [...bundled, ...onPhone]
    .filter((folder, index, all) => folder && all.indexOf(folder) === index)
    .map((folder) => {
      const { name, version, license, repository, author } = JSON.parse(
        readFileSync(join(folder, 'package.json'), 'utf8'),
      );
      const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
      const text = file ? readFileSync(join(folder, file), 'utf8').trim() : withoutFile(root, name, license, author);
      const home = repository ? `, from ${repository.url ?? repository}` : '';
      return `${name} ${version}\nSource: the npm package ${name}@${version}${home}\n\n${text}\n`;
    });
  return [...new Set(notices)].sort().join(`\n${'-'.repeat(80)}\n\n`);
}
