import type { Dirent } from 'node:fs';

export const NOTE_BYTES = 2 ** 20;

export const isNoteName = (name: string): boolean => /\.md$/i.test(name);

/** The notes and folders among a folder's entries. Links, and names that start with a dot, are neither. */
export function sortOut(entries: Dirent[], below: string): Record<'notes' | 'folders', string[]> {
  const paths = (fits: (entry: Dirent) => boolean): string[] =>
    entries
      .filter((entry) => entry.name[0] !== '.' && fits(entry))
      .map(({ name }) => (below ? `${below}/${name}` : name));
  return {
    notes: paths((entry) => entry.isFile() && isNoteName(entry.name)),
    folders: paths((entry) => entry.isDirectory()),
  };
}
