import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Session } from '../../src/protocol/sessions.ts';
import { api } from '../connection/api.ts';
import { may } from '../state/store.ts';
import { Prose } from '../ui/text.tsx';
import { launch } from './launch.ts';
import './launch.css';

interface Props {
  title: string;
  detail: string;
  /** Shown in place of the title after a first tap, which then needs a second. */
  confirm?: string;
  /** Resolves with the reason, if it was refused. */
  act(): Promise<string | undefined>;
}

function ActionRow({ title, detail, confirm, act }: Props): VNode {
  const [step, setStep] = useState<'ready' | 'asking' | 'busy'>('ready');
  const [problem, setProblem] = useState<string>();
  async function tap(): Promise<void> {
    if (confirm && step === 'ready') return setStep('asking');
    setStep('busy');
    setProblem(await act());
    setStep('ready');
  }
  return (
    <button type="button" class="row action" disabled={step === 'busy'} onClick={tap}>
      <span>{{ ready: title, asking: confirm, busy: `${title}…` }[step]}</span>
      <small role={problem ? 'alert' : undefined}>
        <Prose text={problem ?? detail} />
      </small>
    </button>
  );
}

/** For a session that messages cannot reach: one that has ended is resumed, and a running one is forked. */
export function ContinueRow({ session: { id, status } }: { session: Session }): VNode | null {
  if (!may('control', id)) return null;
  const act = (): Promise<string | undefined> => launch({ resume: id });
  return status === 'ended' ? (
    <ActionRow title="Resume" detail="Starts it again, with its history." act={act} />
  ) : (
    <ActionRow
      title="Continue here"
      detail="Starts a copy with the same history. The one at the desk stays as it is."
      act={act}
    />
  );
}

export function LaunchRows({ session, onDone }: { session: Session; onDone(): void }): VNode | null {
  if (!may('control', session.id)) return null;
  async function end(): Promise<string | undefined> {
    const reply = await api('DELETE', `sessions/${encodeURIComponent(session.id)}`);
    if (!reply.ok) return reply.message;
    onDone();
  }
  return (
    <>
      {session.status === 'ended' && <ContinueRow session={session} />}
      <ActionRow
        title="Duplicate"
        detail="Starts a copy with the same history."
        act={() => launch({ resume: session.id, fork: true })}
      />
      {session.status !== 'ended' && (
        <ActionRow
          title="End session"
          confirm="Tap again to end it"
          detail="Its work stops. You can resume it later."
          act={end}
        />
      )}
    </>
  );
}
