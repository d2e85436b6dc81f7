import type { Signal } from '@preact/signals';
import type { FileInfo } from '../../src/protocol/files.ts';
import { stored } from './stored.ts';

/** `id` is set for an upload, which goes when it is taken off the draft. */
export type Attachment = FileInfo & { id?: string };

export interface Draft {
  text: string;
  files: Attachment[];
  /** Messages that were sent, but that the daemon has yet to take. */
  unsent: { id: string; text: string }[];
}

const drafts = new Map<string, Signal<Draft>>();

export function draftOf(sessionId: string): Signal<Draft> {
  const draft = drafts.get(sessionId) ?? stored<Draft>(`draft:${sessionId}`, { text: '', files: [], unsent: [] });
  drafts.set(sessionId, draft);
  return draft;
}

export function changeDraft(sessionId: string, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(sessionId);
  draft.value = { ...draft.value, ...change(draft.value) };
}

/** Puts text after whatever a session's composer already holds. Nothing is sent. */
export function addToDraft(sessionId: string, added: string, between = '\n\n'): void {
  changeDraft(sessionId, ({ text }) => ({ text: text.trim() ? text.trimEnd() + between + added : added }));
}

export function attach(sessionId: string, file: Attachment): void {
  changeDraft(sessionId, ({ files }) => ({ files: [...files.filter(({ path }) => path !== file.path), file] }));
}
