import type { Part, Risk } from '../../protocol/content.ts';
import { scanBash } from './bash.ts';
import { isOutside, isSecret, locate, type Place } from './paths.ts';
import { scanPowerShell } from './powershell.ts';
import { type Dialect, LARGE_LABEL, NESTED_LABEL, OUTSIDE_LABEL, type Scan, SECRET_LABEL } from './scan.ts';

/** How many characters are parsed for one command, its nested scripts included. */
const PARSE_BUDGET = 128 * 1024;
const DEEPEST_SCRIPT = 8;
/** Counted by label, so that a flood of one flag cannot crowd out another. */
const MOST_ALIKE = 5;

function scanCommand(text: string, dialect: Dialect, place: Place, flag: Scan['flag']): void {
  let budget = PARSE_BUDGET;
  let depth = 0;
  const scan: Scan = {
    place,
    flag,
    cwd: place.cwd,
    variables: new Map(Object.entries({ HOME: place.home, USERPROFILE: place.home, TMPDIR: '/tmp' })),
    downloadedFiles: new Set(),
    script(source, language) {
      if (source.value.length > budget || depth > DEEPEST_SCRIPT) {
        flag('unreadable', LARGE_LABEL, source);
        return;
      }
      budget -= source.value.length;
      const cwd = scan.cwd;
      depth++;
      (language === 'bash' ? scanBash : scanPowerShell)(scan, source);
      depth--;
      scan.cwd = cwd;
    },
  };
  const whole = { value: text, start: 0, end: text.length, verbatimAt: 0 };
  try {
    scan.script(whole, dialect);
  } catch {
    // Deep nesting can exhaust the stack, and the card must still appear.
    flag('unreadable', NESTED_LABEL, whole);
  }
}

/** What deserves a second look, in reading order. An empty list does not mean that the action is harmless. */
export function findRisks(parts: Part[], place: Place, dialect: Dialect = 'bash'): Risk[] {
  const byLabel = new Map<string, Risk[]>();
  for (const [index, part] of parts.entries()) {
    const flag: Scan['flag'] = (kind, label, { start, end }) => {
      const alike = byLabel.get(label) ?? [];
      const known = alike.some((risk) => risk.part === index && risk.start === start && risk.end === end);
      if (!known && alike.length < MOST_ALIKE) byLabel.set(label, [...alike, { kind, label, part: index, start, end }]);
    };
    if (part.type === 'command') {
      scanCommand(part.text, dialect, place, flag);
    } else if (part.type === 'diff') {
      const span = { start: 0, end: part.path.length };
      const file = locate(part.path, place.cwd, place);
      if (part.change === 'delete') flag('delete', 'Deletes a file', span);
      if (isOutside(file, place)) flag('outside-project', OUTSIDE_LABEL, span);
      if (isSecret(file ?? part.path)) flag('secret', SECRET_LABEL, span);
    } else if (
      part.type === 'field' &&
      /path|file|folder|dir|glob|source|dest/i.test(part.name) &&
      isSecret(part.text)
    ) {
      flag('secret', SECRET_LABEL, { start: 0, end: part.text.length });
    }
  }
  return [...byLabel.values()].flat().sort((a, b) => a.part - b.part || a.start - b.start);
}
