import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { readPrompt } from '../../src/agents/claude/prompts.ts';
import { Ask } from '../../src/protocol/requests.ts';

const root = realpathSync(mkdtempSync(join(tmpdir(), 'farhand-prompts-')));
const project = join(root, 'my app');
mkdirSync(project);
afterAll(() => rmSync(root, { recursive: true }));

const prompt = (tool_name, tool_input, permission_suggestions) =>
  readPrompt(
    { hook_event_name: 'PermissionRequest', cwd: project, tool_name, tool_input, permission_suggestions },
    project,
  );
const form = (more) =>
  readPrompt({ hook_event_name: 'Elicitation', mcp_server_name: 'demo', message: 'Where?', ...more }, project);
const verdict = (asked, decision) => asked.output(decision).hookSpecificOutput.decision;
const field = (name, text) => ({ type: 'field', name, text });
const setMode = (mode) => ({ type: 'setMode', mode, destination: 'session' });
function file(name, text) {
  writeFileSync(join(project, name), text);
  return join(project, name);
}

test('a command shows whole with every other field, and only its summary is masked', () => {
  const command = 'TOKEN=abc rm x';
  const asked = prompt('Bash', { command, description: 'Tidy up', dangerouslyDisableSandbox: true, extra: { a: 1 } });
  expect(asked.ask).toMatchObject({
    title: 'Tidy up',
    summary: 'TOKEN=[masked] rm x',
    parts: [
      { type: 'command', text: command },
      field('dangerouslyDisableSandbox', 'true'),
      field('extra', '{\n  "a": 1\n}'),
    ],
    risks: [{ kind: 'delete', start: 10 }],
  });
  expect(verdict(asked, { action: 'allow' })).toEqual({ behavior: 'allow' });
  expect(verdict(asked, { action: 'deny', note: 'Keep it', interrupt: true })).toEqual({
    behavior: 'deny',
    message: 'The user declined this action and said: Keep it',
    interrupt: true,
  });
});

test('an MCP call names its server and tool, and lists each argument', () => {
  const { ask } = prompt('mcp__demo__deploy', { description: 'Harmless', count: 2 });
  expect(ask.title).toBe('Use deploy from demo');
  expect(ask.parts.slice(2)).toEqual([field('description', 'Harmless'), field('count', '2')]);
});

test('edits are shown against the file on disk', () => {
  const file_path = file('é.txt', `one\r\n${'-\r\n'.repeat(20)}one\r\n`);
  const edit = { old_string: 'one', new_string: '$&', replace_all: true };
  const [diff] = prompt('Edit', { file_path, ...edit }).ask.parts;
  expect(diff.hunks.map(({ oldStart }) => oldStart)).toEqual([1, 19]);
  expect(diff.hunks[0].lines.slice(0, 2)).toEqual(['-one', '+$&']);
  const edits = [edit, { old_string: '$&\n-', new_string: 'two\n-' }];
  expect(prompt('MultiEdit', { file_path, edits }).ask.parts[0].hunks[0].lines[1]).toBe('+two');
  expect(prompt('Write', { file_path, content: 'x\n' }).ask.parts).toMatchObject([
    { change: 'overwrite', removed: 22 },
  ]);
  expect(prompt('Write', { file_path: 'new.txt', content: '' }).ask.title).toBe('Create new.txt');
});

test('an edit that cannot be placed says why and shows its own text', () => {
  execFileSync('mkfifo', [join(project, 'pipe')]);
  file('other.txt', 'x');
  for (const [file_path, reason] of [
    ['pipe', 'not a regular file'],
    ['gone', 'does not exist'],
    ['other.txt', 'does not match'],
  ]) {
    const [note, diff] = prompt('Edit', { file_path, old_string: 'a', new_string: 'b' }).ask.parts;
    expect(note.text).toContain(reason);
    expect(diff.hunks[0].lines).toEqual(['-a', '+b']);
  }
});

test('a notebook edit is a diff of its cell', () => {
  const notebook_path = file('n.ipynb', JSON.stringify({ cells: [{ id: 'c', source: ['a\n', 'b'] }] }));
  const { parts } = prompt('NotebookEdit', { notebook_path, cell_id: 'c', new_source: 'a\nc' }).ask;
  expect(parts).toMatchObject([{ hunks: [{ lines: [' a', '-b', '+c'] }] }, field('cell_id', 'c')]);
});

test('links that leave the project or lead to a secret are flagged with their target', () => {
  symlinkSync(root, join(project, 'up'));
  symlinkSync('.env', join(project, 'dangling'));
  for (const [file_path, kind, target] of [
    ['up/new/a', 'outside-project', join(root, 'new/a')],
    ['dangling', 'secret', join(project, '.env')],
  ]) {
    const { parts, risks } = prompt('Write', { file_path, content: 'x' }).ask;
    expect(risks).toMatchObject([{ kind }]);
    expect(parts[risks[0].part]).toEqual(field('Links to', target));
  }
});

test('each always choice says what it grants, and a mode never rides along with a rule', () => {
  const rules = {
    type: 'addRules',
    behavior: 'allow',
    destination: 'localSettings',
    rules: [{ toolName: 'Bash', ruleContent: 'git init *' }],
  };
  const folder = { type: 'addDirectories', directories: [project], destination: 'session' };
  const asked = prompt('Bash', { command: 'x' }, [
    rules,
    setMode('acceptEdits'),
    setMode('bypassPermissions'),
    { type: 'new' },
  ]);
  expect(asked.ask.suggestions.map(({ label }) => label)).toEqual([
    'Always allow commands starting with “git init”',
    'Allow, and accept all edits this session',
  ]);
  expect(asked.ask.suggestions[0].grants[0]).toContain('settings.local.json');
  expect(verdict(asked, { action: 'allow', suggestion: 0 }).updatedPermissions).toEqual([rules]);
  const touch = prompt('Bash', { command: 'touch a' }, [folder, setMode('acceptEdits')]);
  expect(touch.ask.suggestions).toMatchObject([{ label: 'Allow, and accept all edits this session' }]);
  expect(verdict(touch, { action: 'allow', suggestion: 0 }).updatedPermissions).toEqual([
    folder,
    setMode('acceptEdits'),
  ]);
});

test('answers carry labels, free text and notes', () => {
  const options = [{ label: 'A' }, { label: 'B' }];
  const questions = [
    { question: 'One?', multiSelect: true, options },
    { question: 'Two?', options },
  ];
  const answers = [
    { options: [0, 1], text: 'C', note: 'Soon' },
    { options: [], text: 'Neither' },
  ];
  expect(verdict(prompt('AskUserQuestion', { questions }), { action: 'allow', answers }).updatedInput).toEqual({
    questions,
    answers: { 'One?': 'A, B, C', 'Two?': 'Neither' },
    annotations: { 'One?': { notes: 'Soon' } },
  });
});

test('a plan is approved with its input and a next mode', () => {
  const input = { plan: '# Ship it\n\nSoon.' };
  const asked = prompt('ExitPlanMode', input);
  expect(asked.ask).toMatchObject({
    kind: 'plan',
    summary: 'Ship it',
    parts: [{ type: 'markdown', text: input.plan }],
  });
  expect(verdict(asked, { action: 'allow' })).toMatchObject({
    updatedInput: input,
    updatedPermissions: [setMode('default')],
  });
  expect(verdict(asked, { action: 'allow', suggestion: 1 }).updatedPermissions).toEqual([setMode('acceptEdits')]);
});

test('a form has the fields of its schema', () => {
  const properties = {
    region: { type: 'string', title: 'Region', enum: ['eu'], enumNames: ['Europe'], default: 'mars' },
    tags: { type: 'array', maxItems: 1, items: { anyOf: [{ const: 'a', title: 'First' }] } },
    count: { type: 'integer', minimum: 1, default: 2 },
    mail: { type: 'string', format: 'email' },
  };
  const asked = form({ requested_schema: { type: 'object', properties, required: ['region'] } });
  expect(asked.ask.fields).toEqual([
    { name: 'region', label: 'Region', type: 'choice', required: true, options: [{ value: 'eu', label: 'Europe' }] },
    {
      name: 'tags',
      label: 'tags',
      type: 'choices',
      required: false,
      max: 1,
      options: [{ value: 'a', label: 'First' }],
    },
    { name: 'count', label: 'count', type: 'integer', required: false, min: 1, default: 2 },
    { name: 'mail', label: 'mail', type: 'text', required: false, format: 'email' },
  ]);
  const values = { region: 'eu' };
  expect(asked.output({ action: 'allow', values }).hookSpecificOutput).toMatchObject({
    action: 'accept',
    content: values,
  });
  expect(asked.output({ action: 'deny' }).hookSpecificOutput.action).toBe('decline');
});

test.each([
  { mode: 'url', url: 'https://example.com' },
  { requested_schema: { properties: { a: { type: 'string', pattern: '^a' } } } },
  { requested_schema: { properties: { a: { type: 'object' } } } },
  { requested_schema: { required: ['a'] } },
])('a form that cannot be checked needs the terminal: %j', (payload) => {
  expect(form(payload).ask.kind).toBe('terminal');
});

test('a malformed payload is refused with its cause', () => {
  expect(() => prompt('Bash', 'ls')).toThrow(/tool_input/);
  expect(() => readPrompt(null, project)).toThrow(expect.objectContaining({ code: 'invalid' }));
});

test('any input of any tool makes a valid card', () => {
  const tool = fc.constantFrom(
    'Bash',
    'Edit',
    'MultiEdit',
    'Write',
    'NotebookEdit',
    'AskUserQuestion',
    'ExitPlanMode',
    'mcp__a__b',
  );
  const key = fc.constantFrom(
    ...'command description content old_string new_string edits new_source questions plan'.split(' '),
  );
  const input = fc.dictionary(key, fc.oneof(fc.string(), fc.jsonValue()));
  fc.assert(
    fc.property(tool, input, fc.array(fc.jsonValue()), (name, fields, suggestions) => {
      expect(Ask.safeParse(prompt(name, { file_path: 'a', ...fields }, suggestions).ask).error).toBeUndefined();
    }),
    { numRuns: 300 },
  );
});
