import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { findClaude } from '../../src/agents/claude/find.ts';
import { scratchFolder } from '../support/scratch-folder.js';

test('Claude Code is found however it was installed, and the oldest version counts', async () => {
  const home = scratchFolder();
  const place = (name) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    return join(home, name);
  };
  const program = (name, body = 'exit 1') => writeFileSync(place(name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  const find = (...folders) => findClaude({ HOME: home, PATH: folders.map(place).join(delimiter) });
  expect(await find('empty')).toBeUndefined();

  program('.local/share/claude/versions/2.1.358');
  symlinkSync('../share/claude/versions/2.1.358', place('.local/bin/claude'));
  expect(await find('empty')).toEqual({ path: place('.local/bin/claude'), version: '2.1.358' });

  program('package/bin/claude.exe');
  writeFileSync(place('package/package.json'), '{"name":"@anthropic-ai/claude-code","version":"2.1.1000"}');
  symlinkSync('../package/bin/claude.exe', place('npm/claude'));
  expect(await find('npm')).toEqual({ path: place('npm/claude'), version: '2.1.1000' });

  program('wrapper/claude', 'echo "2.1.200 (Claude Code)"');
  writeFileSync(place('wrapper/package.json'), '{"name":"other","version":"1.0.0"}');
  expect(await find('npm', 'wrapper')).toEqual({ path: place('npm/claude'), version: '2.1.200' });

  program('broken/claude');
  expect(await find('npm', 'broken')).toEqual({ path: place('npm/claude') });
});
