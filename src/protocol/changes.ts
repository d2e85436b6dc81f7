import type { Part } from './content.ts';

export interface ChangedFile {
  /** From the repository's root, with forward slashes. */
  path: string;
  /** Its name before a rename. */
  from?: string;
  status: 'added' | 'modified' | 'deleted' | 'renamed' | 'untracked' | 'conflicted';
  staged: boolean;
  unstaged: boolean;
  submodule?: boolean;
  /** Only the control role may see its content. */
  secret?: boolean;
  /** Lines since the last commit. Untracked, binary and very large files have no count. */
  added?: number;
  removed?: number;
}

export interface Changes {
  /** Absent where the folder is in no repository. */
  root?: string;
  /** Absent on a detached HEAD. */
  branch?: string;
  /** Absent before the first commit. */
  commit?: string;
  ahead?: number;
  behind?: number;
  files: ChangedFile[];
  /** There are more files than are listed. */
  cut: boolean;
}

/** `all` compares the last commit with the file on disk. */
export const SIDES = ['all', 'staged', 'unstaged'] as const;
export type Side = (typeof SIDES)[number];

export interface FileChange {
  file: ChangedFile;
  part?: Extract<Part, { type: 'diff' }>;
  /** What the lines do not tell, or why there are none. */
  note?: string;
}
