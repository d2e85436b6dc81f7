import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Finding } from '../../src/protocol/health.ts';
import { Button } from '../ui/button.tsx';
import { Icon } from '../ui/icon.tsx';
import { Group, Row } from '../ui/rows.tsx';
import { Prose } from '../ui/text.tsx';
import { toast } from '../ui/toast.tsx';
import { call, type Overview } from './desk.ts';

export function Health({ pid, devices, channels, deliveries }: Overview): VNode {
  const [checks, setChecks] = useState<Finding[]>([]);
  const [busy, setBusy] = useState(true);
  const [asked, setAsked] = useState(0);
  useEffect(() => {
    let current = true;
    setBusy(true);
    call<{ checks: Finding[] }>('GET', '/page/health')
      .then((health) => current && setChecks(health.checks))
      .catch((error: Error) => toast(error.message, 'problem'))
      .finally(() => current && setBusy(false));
    return () => {
      current = false;
    };
  }, [asked, pid, devices.length, channels.length, deliveries[0]?.at]);

  const those = (wanted: Finding['result']): Finding[] => checks.filter(({ result }) => result === wanted);
  return (
    <Group title="Health">
      {[...those('problem'), ...those('note')].map(({ check, result, text, fix }) => (
        <Row
          icon={result === 'problem' ? 'warning' : 'info'}
          tone={result === 'problem' ? 'bad' : 'neutral'}
          title={result === 'problem' ? `${check}: needs a fix` : check}
          detail={<Prose text={fix ? `${text} ${fix}` : text} />}
        />
      ))}
      <ul class="fine">
        {those('ok').map(({ check, text }) => (
          <li>
            <Icon name="check" />
            <small>
              <b>{check}</b> <Prose text={text} />
            </small>
          </li>
        ))}
      </ul>
      <Button look="quiet" disabled={busy} onClick={() => setAsked(asked + 1)}>
        {busy ? 'Checking…' : 'Check again'}
      </Button>
    </Group>
  );
}
