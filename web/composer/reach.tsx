import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Session } from '../../src/protocol/sessions.ts';
import { change } from '../connection/api.ts';
import { ContinueRow } from '../launch/action-row.tsx';
import { limitedByMachine, may, state, thisDevice } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { HowToGetControl } from '../ui/needs-control.tsx';
import { Notice } from '../ui/notice.tsx';
import { Row, SwitchRow } from '../ui/rows.tsx';
import { Sheet } from '../ui/sheet.tsx';
import { Prose } from '../ui/text.tsx';

const ROUTE_WORDS = {
  typed: 'Typed into its terminal, as if at the desk',
  direct: 'Goes straight in, as if typed at the desk',
  'turn-end': 'Passed on when this turn ends',
  listening: 'It is listening: passed on at once',
};

/** Ways to get through to a session that is out of reach, best first. Each shows only where it applies. */
const OFFERS: ((session: Session) => VNode | false)[] = [
  ({ status, cwd }) => {
    const next = state.value.sessions.findLast((other) => other.cwd === cwd && other.status !== 'ended');
    return (
      status === 'ended' &&
      next !== undefined && (
        <Row
          icon="sessions"
          title="Open the session running in this folder"
          detail="Clearing a session starts a new one."
          to={`/sessions/${encodeURIComponent(next.id)}`}
        />
      )
    );
  },
  (session) => <ContinueRow session={session} />,
  ({ status }) =>
    status !== 'ended' && (
      <SwitchRow
        icon="away"
        title="Away"
        detail="From its next turn on, it keeps listening for your reply."
        on={state.value.away}
        disabled={!may('approve')}
        onChange={(away) => change('PUT', 'away', { away })}
      />
    ),
  () => (
    <Row
      icon="terminal"
      title="Next time, start it with farhand run or inside tmux"
      detail={<Prose text="Messages are then typed in at any time, slash commands too." />}
    />
  ),
];

/** A notice of a line or two, with the rest a tap away. */
function Explained(props: { gist: string; title: string; children: ComponentChildren }): VNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Notice
        icon="info"
        action={
          <Button look="quiet" onClick={() => setOpen(true)}>
            What works
          </Button>
        }
      >
        {props.gist}
      </Notice>
      {open && (
        <Sheet title={props.title} onClose={close}>
          {props.children}
          <Button onClick={close}>Close</Button>
        </Sheet>
      )}
    </>
  );
}

/** Says which way a message will go, or that it will not and what to do about that. */
export function Reach({ session }: { session: Session }): VNode {
  const { route, status } = session;
  if (route && route !== 'none') return <small class="route">{ROUTE_WORDS[route]}</small>;
  const [gist, why] =
    status === 'ended'
      ? ['This session has ended.', 'Its agent is no longer running.']
      : [
          'Out of reach: a message waits for the next turn at the desk.',
          'It is idle, in a terminal that Farhand cannot type into.',
        ];
  return (
    <Explained gist={gist} title="Reaching this session">
      <p>{why}</p>
      <div class="rows menu">{OFFERS.map((offer) => offer(session))}</div>
    </Explained>
  );
}

export function NeedsControl(): VNode {
  const granted = thisDevice.value?.role === 'control' && !limitedByMachine.value;
  return (
    <Explained
      gist={granted ? 'Messages need a secure connection.' : 'Messages need the control role.'}
      title="Sending from this device"
    >
      <HowToGetControl what="Sending" />
    </Explained>
  );
}
