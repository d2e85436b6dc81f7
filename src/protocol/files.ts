export const UPLOAD_BYTES = 50 * 2 ** 20;
export const UPLOAD_TOO_LARGE = 'A file can be at most 50 MB.';

/** A file on the agent's machine. */
export interface FileInfo {
  name: string;
  path: string;
  size: number;
}

export interface Upload extends FileInfo {
  id: string;
}

export interface FolderEntry {
  name: string;
  path: string;
  folder: boolean;
  size?: number;
}

export interface FolderQuery {
  /** Absolute, or starting with `~`. */
  path: string;
  foldersOnly?: boolean;
  hidden?: boolean;
  /** Keeps the names that contain this, in any case. */
  filter?: string;
}

export interface Listing {
  path: string;
  /** Missing at the top of a drive. */
  parent?: string;
  /** Folders first, then by name. */
  entries: FolderEntry[];
  /** How many more there are, which a filter can reach. */
  more: number;
}

/** A line of a message that hands the agent a file. It captures the path. */
export const ATTACHMENT_LINE = /^Attached file: `(.+)`$/gm;

export function withAttachments(text: string, paths: string[]): string {
  return [text.trim(), ...paths.map((path) => `Attached file: \`${path}\``)].filter(Boolean).join('\n');
}
