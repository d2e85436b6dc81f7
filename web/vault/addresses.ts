export const VAULT = '/settings/vault';

/** The route of a folder (`notes`), a note, or the editor for a new note in a folder. */
export const routeOf = (kind: 'notes' | 'note' | 'new', path: string): string =>
  `${VAULT}/${kind}?${new URLSearchParams({ path })}`;

export const noteApi = (path: string): string => `vault/note?${new URLSearchParams({ path })}`;
export const folderOf = (path: string): string => path.split('/').slice(0, -1).join('/');
export const titleOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1).replace(/\.md$/i, '');

/** Opens a route in place of this one, so that Back does not return to something that is gone. */
export const replaceRoute = (route: string): void => location.replace(`#${route}`);
