import * as z from 'zod';

/** A path below the vault, with `/` between its steps. None may start with a dot, which also rules out `..`. */
export const VaultPath = z
  .string()
  .max(1024)
  .refine(
    (path) => path.split('/').every((step) => /^[^.\\\p{Cc}][^\\\p{Cc}]*$/u.test(step)),
    'must lie inside the vault, with / between folders and no name that starts with a dot',
  );

export const VaultChange = z
  .strictObject({
    folder: z.string().regex(/^($|~$|~?[/\\]|[a-z]:[/\\])/i, 'must be a whole path, or start with ~'),
    memoryFolder: VaultPath,
    memory: z.boolean(),
    reference: z.boolean(),
    /** In characters. Claude Code would put more in a file, and show the model only its start. */
    memoryLimit: z.int().min(2000).max(10_000),
  })
  .partial();
export type VaultChange = z.infer<typeof VaultChange>;

const { folder, memoryFolder, memory, reference, memoryLimit } = VaultChange.shape;
export const VaultConfig = z.strictObject({
  folder: folder.default(''),
  memoryFolder: memoryFolder.default('Memory'),
  memory: memory.default(false),
  reference: reference.default(false),
  memoryLimit: memoryLimit.default(8000),
});
export type VaultConfig = z.infer<typeof VaultConfig>;

export interface VaultStatus extends VaultConfig {
  /** Why the connected folder cannot be used just now. */
  problem?: string;
  /** What sessions are told, and how many memory notes are in it. */
  briefing?: Briefing;
}

export interface Briefing {
  text: string;
  given: number;
  leftOut: number;
}

export interface NoteQuery {
  /** The folder to list; empty for the top. */
  folder: string;
  /** Words that must all be in a note's path or text. With any, the whole vault is searched. */
  q: string;
}

export interface NoteList {
  folders: string[];
  notes: { path: string; changedAt: number; excerpt?: string }[];
  more: number;
  /** Notes and folders that could not be opened. */
  unreadable: number;
}

export interface NoteParts {
  name?: string;
  description?: string;
  type?: string;
  /** Set when front matter is there but unusable. It then stays in `body`. */
  badFrontMatter?: true;
  body: string;
}

export interface Note extends NoteParts {
  path: string;
  /** The whole path on the machine. */
  file: string;
  /** With LF line ends and no BOM, whatever the file has. */
  text: string;
  /** A save names the version that it started from. */
  version: string;
  /** Why it cannot be edited here. */
  locked?: string;
}
