import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';

/** Resolves links as far as the path exists: a transcript is named before it is written. */
function real(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(real(dirname(path)), basename(path));
}

/** Whether a path names a transcript in this Claude Code folder, rather than some other file of the user's. */
export function isTranscript(path: string, home: string): boolean {
  const target = real(resolve(path));
  return target.endsWith('.jsonl') && target.startsWith(real(resolve(home, 'projects')) + sep);
}

/** Where a session that no hook has spoken for keeps its transcript, or is going to. */
export function findTranscript(home: string, cwd: string, sessionId: string): string {
  const projects = join(home, 'projects');
  const inFolder = (folder: string): string => join(projects, folder, `${sessionId}.jsonl`);
  const usual = inFolder(cwd.replace(/[^a-zA-Z0-9]/g, '-'));
  if (existsSync(usual) || !existsSync(projects)) return usual;
  return readdirSync(projects).map(inFolder).find(existsSync) ?? usual;
}

export const subagentTranscript = (transcript: string, agentId: string): string =>
  join(transcript.slice(0, -'.jsonl'.length), 'subagents', `agent-${agentId}.jsonl`);
