import type { ComponentChildren, VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { may } from '../state/store.ts';
import { HowToGetControl } from '../ui/needs-control.tsx';
import { Pending } from '../ui/progress-of.tsx';
import { Screen } from '../ui/screen.tsx';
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
  return (
    <Screen title={title} back={back}>
      {top}
      {!may('control') && <HowToGetControl what="Changing the settings below" />}
      {(loadProblem.value || !settings.value) && <Pending problem={loadProblem.value} onRetry={load} />}
      {settings.value && children}
    </Screen>
  );
}
