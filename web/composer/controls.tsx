import type { VNode } from 'preact';
import type { Session } from '../../src/protocol/sessions.ts';
import { may } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { GLYPHS } from '../ui/glyphs.ts';
import { Icon } from '../ui/icon.tsx';
import { SwitchRow } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';
import { steer, stop } from './steer.ts';
import './controls.css';

function words({ stopping, paused, pauseReason, heldAction, step, route }: Session): [title: string, detail: string] {
  const late = 'at its next edit or command';
  const atOnce = route === 'typed' || route === 'direct';
  if (stopping) return ['Stopping', atOnce ? '' : `It stops ${late}. One that is running finishes first.`];
  if (paused)
    return [heldAction ? 'Paused before' : 'Paused', heldAction ? '' : (pauseReason ?? `It will wait ${late}.`)];
  return [step ? 'Step mode' : '', atOnce ? '' : `Stop acts ${late}.`];
}

/** Stop, Pause and Resume, while there is something to stop, pause or resume. */
export function Controls({ session, busy }: { session: Session; busy: boolean }): VNode | null {
  const { paused, heldAction, pauseReason, stopping, capabilities } = session;
  if (!paused && !(busy && may('approve', session.id))) return null;
  const [title, detail] = words(session);
  const offers = (what: 'stop' | 'pause'): boolean => may('approve', session.id) && capabilities.includes(what);
  return (
    <div class={paused ? 'controls paused' : 'controls'}>
      <p role="status">
        <b>{title}</b>
        <small>{heldAction ? pauseReason : detail}</small>
      </p>
      {offers('pause') && !stopping && (
        <Button look="quiet" onClick={() => steer(session, { paused: !paused })}>
          <Icon name={paused ? GLYPHS.play : GLYPHS.pause} />
          {paused ? 'Resume' : 'Pause'}
        </Button>
      )}
      {offers('stop') && busy && (
        <Button look="quiet" onClick={() => stop(session)}>
          <Icon name={GLYPHS.stop} />
          Stop
        </Button>
      )}
      {heldAction && (
        <code>
          <Text text={heldAction} />
        </code>
      )}
    </div>
  );
}

/** For the session's menu: these can be set before a turn starts. */
export function SteeringRows({ session }: { session: Session }): VNode | null {
  if (session.status === 'ended') return null;
  const off = !may('approve', session.id);
  return (
    <>
      <SwitchRow
        title="Pause"
        detail="Wait before the next edit or command"
        on={Boolean(session.paused)}
        disabled={off || !session.capabilities.includes('pause')}
        onChange={(paused) => steer(session, { paused })}
      />
      {session.capabilities.includes('step') && (
        <SwitchRow
          title="Step mode"
          detail="Ask before every edit or command"
          on={Boolean(session.step)}
          disabled={off}
          onChange={(step) => steer(session, { step })}
        />
      )}
    </>
  );
}
