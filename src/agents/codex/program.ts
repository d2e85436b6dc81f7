import type { Plan, Program } from '../../core/program.ts';
import { findCodex } from './install.ts';

/** Codex has no option that starts it in its plan mode, so `plan` can only keep it from writing unasked. */
const MODES = {
  ask: ['--sandbox=read-only', '--ask-for-approval=on-request'],
  plan: ['--sandbox=read-only', '--ask-for-approval=on-request'],
  edit: ['--sandbox=workspace-write', '--ask-for-approval=on-request'],
  auto: ['--approve-for-me'],
  bypass: ['--dangerously-bypass-approvals-and-sandbox'],
} as const;

function args({ mode, systemPrompt, model, resume, fork, args: more = [] }: Plan): string[] {
  return [
    ...(resume ? [fork ? 'fork' : 'resume', resume] : []),
    // In the background server a session would get neither this terminal's variables nor its lifetime.
    ...(more.includes('--no-daemon') ? [] : ['--no-daemon']),
    ...(mode ? MODES[mode] : []),
    ...(systemPrompt ? [`--config=developer_instructions=${JSON.stringify(systemPrompt)}`] : []),
    ...(model ? [`--model=${model}`] : []),
    ...more,
  ];
}

export const codexProgram: Program = {
  name: 'Codex',
  models: [],
  takesSessionId: false,
  find: async () => (await findCodex())?.path,
  args,
  read(list) {
    const line = list.join(' ');
    return {
      skipsPermissions: /dangerously-bypass-approvals|--yolo|danger-full-access/.test(line),
      resumes: list.includes('resume') ? (line.match(/ ([\da-f-]{36})( |$)/)?.[1] ?? '') : undefined,
    };
  },
  inherited: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*|MANAGED_\w+)$/,
};
