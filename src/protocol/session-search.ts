import type { Session } from './sessions.ts';

type Searchable = Pick<Session, 'id' | 'name' | 'title' | 'cwd' | 'branch' | 'model'>;

const plain = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

/** A test for sessions that have every word of a search, whatever the case and accents. */
export function sessionSearch(search: string): (session: Searchable) => boolean {
  const words = plain(search).split(/\s+/).filter(Boolean);
  return ({ id, name, title, cwd, branch, model }) => {
    const text = words.length ? plain([name, title, cwd, branch, model].join(' ')) : '';
    // A short word, such as a number, would occur in many ids by chance.
    return words.every((word) => text.includes(word) || (word.length >= 8 && id.startsWith(word)));
  };
}
