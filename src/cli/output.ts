import { styleText } from 'node:util';
import type { PhoneUrl } from '../protocol/desk.ts';

const styled = (style: 'bold' | 'dim') => (text: string) =>
  process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;

export const bold = styled('bold');
export const dim = styled('dim');

export const printJson = (value: unknown): void => console.log(JSON.stringify(value, null, 2));

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? '' : 's'}`;

export function table(rows: string[][], indent = ''): string {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows
    .map(
      (row) =>
        indent +
        row
          .map((cell, column) => cell.padEnd(width(column)))
          .join('  ')
          .trimEnd(),
    )
    .join('\n');
}

const KINDS: Record<PhoneUrl['kind'], string> = {
  https: 'HTTPS',
  tailscale: 'Tailscale',
  lan: 'This network',
  loopback: 'This computer only',
};

export const urlTable = (urls: PhoneUrl[]): string =>
  table(
    urls.map(({ kind, url }) => [KINDS[kind], url]),
    '  ',
  );
