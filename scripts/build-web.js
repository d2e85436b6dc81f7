import { createHash } from 'node:crypto';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { build } from 'vite';

const source = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const sha256 = (text, encoding) => createHash('sha256').update(text).digest(encoding);
const allow = (text) => `'sha256-${sha256(text, 'base64')}'`;

/** An inline module cannot be imported, so the entry hands its exports to the lazy chunks through a global. */
function inlineEntry({ code, imports }) {
  if (imports.length > 0) throw new Error(`The entry must stand alone, but it imports ${imports}`);
  if (/<\/script|<!--/i.test(code)) throw new Error('The entry holds text that would end an inline script');
  const pair = (item) => item.split(' as ').reverse().join(':');
  return code
    .replace(/export\{([^}]*)\};?\s*$/, (_all, list) => `globalThis.farhand={${list.split(',').map(pair)}};`)
    .replace(/import\((["`])\.\//g, 'import($1/assets/');
}

function lazyChunk({ code, fileName }, entryName) {
  const linked = code.replace(
    /import(?:\{([^}]*)\}from)?"\.\/main-[\w-]+\.js";/g,
    (_all, list = '') => `const{${list.replaceAll(' as ', ':')}}=globalThis.farhand;`,
  );
  if (linked.includes(entryName.replace('assets', '.'))) throw new Error(`${fileName} would run the entry again`);
  return linked;
}

function writeAsset(path, text) {
  return Promise.all([
    writeFile(path, text),
    writeFile(`${path}.br`, brotliCompressSync(text)),
    writeFile(`${path}.gz`, gzipSync(text, { level: 9 })),
  ]);
}

/**
 * Builds the phone app. Beside the assets it writes page.json, from which the daemon makes each page:
 * `full` carries the entry script, and `lean` runs the copy that web/state/warm-start.ts has kept.
 */
export async function buildWeb(outDir) {
  const { output } = await build({ configFile: source('vite.config.js'), build: { outDir: resolve(outDir) } });
  const entry = output.find((file) => file.isEntry && file.name === 'main');
  const style = output.find((file) => file.names?.includes('style.css'));
  const id = sha256(entry.code, 'hex').slice(0, 12);
  const script = `/*${id}*/${inlineEntry(entry)}`;
  const loader =
    `{const s=document.createElement("script");s.type="module";s.src="/${entry.fileName}";` +
    `try{const t=localStorage.entry;if(t.startsWith("/*${id}*/")){s.removeAttribute("src");s.text=t}}catch{}` +
    'document.head.append(s)}';

  await rm(join(outDir, style.fileName));
  for (const file of output.filter((file) => file !== style)) {
    const text = file === entry ? script : file.type === 'chunk' ? lazyChunk(file, entry.fileName) : file.source;
    await writeAsset(join(outDir, file.fileName), text);
  }
  const template = (await readFile(source('web/page.html'), 'utf8')).replace(/\n\s*/g, '');
  const [head, tail] = template.replace('<!--style-->', () => `<style>${style.source}</style>`).split('<!--app-->');
  const page = {
    id,
    head,
    full: `<script type="module" id="entry">${script}</script>${tail}`,
    lean: `<script>${loader}</script>${tail}`,
    scriptHashes: `${allow(script)} ${allow(loader)}`,
    styleHash: allow(style.source),
  };
  await writeFile(join(outDir, 'page.json'), JSON.stringify(page));
}
