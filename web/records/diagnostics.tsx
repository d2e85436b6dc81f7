import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Diagnostics } from '../../src/protocol/diagnostics.ts';
import { change } from '../connection/api.ts';
import { useReply } from '../connection/use-reply.ts';
import { CopyButton } from '../feed/copy-button.tsx';
import { daemon, may } from '../state/store.ts';
import { Chips } from '../ui/chips.tsx';
import { Empty } from '../ui/notice.tsx';
import { ProgressOf, Refresh } from '../ui/progress-of.tsx';
import { Group, SwitchRow } from '../ui/rows.tsx';
import { Screen } from '../ui/screen.tsx';
import { Prose, Text } from '../ui/text.tsx';
import './records.css';

const VIEWS = { log: 'Log', events: 'Events and timings' };
const TIME = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
  second: '2-digit',
});

/** Newest first. An entry's further lines, such as a stack, are indented. */
function Entries({ lines }: { lines: string[] }): VNode {
  const entries = lines
    .join('\n')
    .split(/\n(?! )/)
    .reverse();
  return (
    <ol class="rows log-entries">
      {entries.map((entry, index) => {
        const [, time = '', kind, text = entry] = /^(\d{4}-\S+Z) (\w+) (.*)/s.exec(entry) ?? [];
        return (
          <li key={index}>
            <small>
              {Date.parse(time) ? TIME.format(Date.parse(time)) : ''}{' '}
              <b class={kind === 'error' ? 'bad' : ''}>{kind}</b>
            </small>
            <Text text={text} />
          </li>
        );
      })}
    </ol>
  );
}

export default function DiagnosticsScreen(): VNode {
  const [view, setView] = useState<keyof typeof VIEWS>('log');
  const asked = useReply<Diagnostics>('diagnostics', view);
  const { recording = false, [view]: lines } = asked.body ?? {};
  async function record(diagnostics: boolean): Promise<void> {
    if (!(await change('PATCH', 'settings', { diagnostics }))) return;
    if (diagnostics) setView('events');
    asked.reload();
  }
  const how = may('control') ? '' : ' Switching needs the control role, or `farhand config set diagnostics on`.';
  return (
    <Screen title="Diagnostics" back="/settings" aside={<Refresh asked={asked} />}>
      <Group note={<Prose text={`Records stay on your computer, and hold no prompts, commands or secrets.${how}`} />}>
        <SwitchRow
          icon="clock"
          title="Record events"
          detail="With timings, to find what is slow or missing"
          on={recording}
          disabled={!may('control') || !asked.body}
          onChange={record}
        />
      </Group>
      <Chips label="Which log" options={VIEWS} value={view} onChange={setView} />
      <ProgressOf asked={asked} />
      {lines?.length === 0 && (
        <Empty icon="list" title="Nothing recorded">
          {view === 'events' ? 'Turn recording on, repeat what went wrong, and come back.' : 'Errors will appear here.'}
        </Empty>
      )}
      {lines && lines.length > 0 && (
        <>
          <div class="records-bar">
            <small>Newest first</small>
            <CopyButton what="this log" text={[`Farhand ${daemon.value?.version}`, ...lines].join('\n')} />
          </div>
          <Entries lines={lines} />
        </>
      )}
    </Screen>
  );
}
