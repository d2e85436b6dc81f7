import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Usage } from '../../src/protocol/history.ts';
import { costText, tokenCount } from '../../src/protocol/spent-text.ts';
import type { Spent } from '../../src/protocol/tokens.ts';
import { Button } from '../ui/button.tsx';
import { Group } from '../ui/rows.tsx';
import { Text } from '../ui/text.tsx';

/** What the length of a bar stands for. */
export type Measure = 'cost' | 'tokens';

const FEW = 6;

const dayText = (day = ''): string =>
  new Date(`${day}T12:00`).toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
const spentText = (spent: Spent): string => `${costText(spent)} · ${tokenCount(spent.tokens)} tokens`;
const largest = (items: Spent[], measure: Measure): number => Math.max(...items.map((item) => item[measure])) || 1;

/** A slider lies over the bars, so a finger, the arrow keys and a screen reader can all read each day. */
export function DayChart({ days, measure }: { days: Usage['days']; measure: Measure }): VNode {
  const [index, setIndex] = useState(days.length - 1);
  const top = largest(days, measure);
  const chosen = days[index];
  return (
    <Group title="By day">
      <div class="day-chart">
        <p>
          <b>{dayText(chosen?.day)}</b> <small>{chosen && spentText(chosen)}</small>
        </p>
        <div>
          <svg viewBox={`0 0 ${days.length} 100`} preserveAspectRatio="none" aria-hidden="true">
            {days.map((day, at) => {
              const height = Math.max((day[measure] / top) * 100, day.tokens ? 3 : 1);
              const look = at === index ? 'chosen' : day.tokens ? undefined : 'none';
              return <rect key={day.day} class={look} x={at + 0.12} y={100 - height} width={0.76} height={height} />;
            })}
          </svg>
          <input
            type="range"
            aria-label="Day"
            aria-valuetext={chosen && `${dayText(chosen.day)}: ${spentText(chosen)}`}
            max={days.length - 1}
            value={index}
            onInput={({ currentTarget }) => setIndex(currentTarget.valueAsNumber)}
          />
        </div>
        <p>
          <small>{dayText(days[0]?.day)}</small>
          <small>{dayText(days.at(-1)?.day)}</small>
        </p>
      </div>
    </Group>
  );
}

interface SharesProps {
  title: string;
  items: (Spent & { name: string })[];
  measure: Measure;
}

export function Shares({ title, items, measure }: SharesProps): VNode {
  const [all, setAll] = useState(false);
  const top = largest(items, measure);
  const sorted = items.toSorted((a, b) => b[measure] - a[measure]);
  return (
    <Group title={title}>
      {sorted.slice(0, all ? undefined : FEW).map((item) => (
        <div class="share" key={item.name}>
          <span>
            <Text text={item.name} />
          </span>
          <b>{costText(item)}</b>
          <svg aria-hidden="true">
            <rect class="none" width="100%" height="6" rx="3" />
            <rect width={`${(item[measure] / top) * 100}%`} height="6" rx="3" />
          </svg>
          <small>{tokenCount(item.tokens)} tokens</small>
        </div>
      ))}
      {!all && items.length > FEW && (
        <Button look="quiet" onClick={() => setAll(true)}>
          Show all {items.length}
        </Button>
      )}
    </Group>
  );
}
