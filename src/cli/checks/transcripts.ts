import type { Drift } from '../../protocol/history.ts';
import { visibleText } from '../../protocol/visible-text.ts';
import { callDaemon } from '../daemon-client.ts';
import { count } from '../output.ts';
import { type Check, note, ok } from './check.ts';

const NAMED_TYPES = 8;

export const transcripts: Check = async ({ daemon }) => {
  if (!daemon) return [];
  const drift = await callDaemon<Drift>('GET', '/api/history/drift');
  const { unknownTypes, unparsableLines, unreadableFiles } = drift;
  const verdicts = [ok(`${count(drift.transcripts, 'transcript')} read${drift.indexing ? ' so far' : ''}.`)];
  if (unknownTypes.length) {
    const named = unknownTypes.slice(0, NAMED_TYPES).map((one) => `${visibleText(one.type)} (${one.count})`);
    const text = `${count(unknownTypes.length, 'unknown entry type')}: ${named.join(', ')}.`;
    verdicts.push(note(text, 'They are skipped. If a feed lacks something, upgrade Farhand.'));
  }
  if (unparsableLines) {
    const text = `${count(unparsableLines, 'line')} could not be parsed.`;
    verdicts.push(note(text, 'They are skipped. An agent that is killed can leave one behind.'));
  }
  if (unreadableFiles) {
    verdicts.push(
      note(`${count(unreadableFiles, 'file')} could not be read.`, 'Check who owns the agent’s transcripts.'),
    );
  }
  return verdicts;
};
