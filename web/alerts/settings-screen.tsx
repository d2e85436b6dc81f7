import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { ERRORS } from '../../src/protocol/errors.ts';
import { may, thisDevice } from '../state/store.ts';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/notice.tsx';
import { Screen } from '../ui/screen.tsx';
import { Prose } from '../ui/text.tsx';
import { load, loadProblem, settings } from './settings.ts';

const REFRESH_MS = 5000;

interface Props {
  title: string;
  back: string;
  /** What needs neither the daemon's settings nor the control role. */
  top?: ComponentChildren;
  children: ComponentChildren;
}

/** A screen that keeps the daemon's settings fresh, and says so when this device may not change them. */
export function SettingsScreen({ title, back, top, children }: Props): VNode {
  useEffect(() => {
    load();
    const timer = setInterval(() => document.hidden || load(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const device = thisDevice.value;
  const grant = `Changing the settings below needs the control role. On your computer, run \`farhand devices grant ${device?.id} control\`, or set alerts up there with \`farhand notify setup\`.`;
  const retry = (
    <Button look="quiet" onClick={load}>
      Retry
    </Button>
  );
  return (
    <Screen title={title} back={back}>
      {top}
      {!may('control') && (
        <Notice icon="key">
          <Prose text={device?.role === 'control' ? ERRORS['insecure-control'][1] : grant} />
        </Notice>
      )}
      {loadProblem.value && (
        <Notice icon="warning" warn action={retry}>
          <Prose text={loadProblem.value} />
        </Notice>
      )}
      {settings.value ? children : !loadProblem.value && <p class="loading">Loading…</p>}
    </Screen>
  );
}
