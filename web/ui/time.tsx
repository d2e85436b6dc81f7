import type { VNode } from 'preact';
import { now } from '../state/clock.ts';

const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
] as const;

export function Age({ at }: { at: number }): VNode {
  const seconds = (now.value - at) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? UNITS[3];
  return (
    <time dateTime={new Date(at).toJSON()}>
      {seconds < 10 ? 'just now' : `${Math.floor(seconds / size)} ${unit} ago`}
    </time>
  );
}

export function Countdown({ until }: { until: number }): VNode {
  const seconds = Math.max(0, Math.round((until - now.value) / 1000));
  const minutes = Math.floor(seconds / 60);
  return (
    <b role="timer">
      {minutes < 60 ? `${minutes}:${`${seconds % 60}`.padStart(2, '0')}` : `${Math.round(minutes / 60)} h`}
    </b>
  );
}
