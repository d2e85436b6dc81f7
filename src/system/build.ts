import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';

export interface Build {
  folder: string;
  version: string;
  /** A hash of the built files. */
  id: string;
}

/** The build that this code runs from. All bundles sit side by side in its folder. */
export function thisBuild(): Build {
  return { folder: __dirname, ...JSON.parse(readFileSync(join(__dirname, 'build.json'), 'utf8')) };
}

/** Copies a build into the data folder, since the npx cache can vanish at any time. */
export function keepBuild(build: Build, appFolder: string): Build {
  const folder = join(appFolder, build.id);
  if (!existsSync(folder)) {
    const unfinished = `${folder}.${process.pid}`;
    mkdirSync(appFolder, { recursive: true, mode: 0o700 });
    cpSync(build.folder, unfinished, { recursive: true });
    try {
      renameSync(unfinished, folder);
    } catch (error) {
      rmSync(unfinished, { recursive: true, force: true });
      if (!existsSync(folder)) throw error;
    }
  }
  return { ...build, folder };
}

export function dropOtherBuilds({ id }: Build, appFolder: string): void {
  for (const name of readdirSync(appFolder)) {
    if (!name.startsWith(id)) rmSync(join(appFolder, name), { recursive: true, force: true });
  }
}
