import type { FormField, FormValue } from './content.ts';

const isDate = (text: string): boolean =>
  /^\d{4}-\d\d-\d\d$/.test(text) && new Date(text).toJSON()?.startsWith(text) === true;

const FORMATS: Record<NonNullable<FormField['format']>, [what: string, test: (text: string) => boolean]> = {
  email: ['an email address', (text) => /^[^\s@]+@[^\s@]+$/.test(text)],
  uri: ['a full address, such as https://example.com', (text) => /^[a-z][a-z\d+.-]*:\S+$/i.test(text)],
  date: ['a date, as YYYY-MM-DD', isDate],
  'date-time': [
    'a date and time with its zone',
    (text) =>
      isDate(text.slice(0, 10)) && /^T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d+)?(Z|[+-]\d\d:\d\d)$/i.test(text.slice(10)),
  ],
};

function bounds({ min, max }: FormField, size: number, unit: string): string | undefined {
  if (min !== undefined && size < min) return `must be at least ${min}${unit}`;
  if (max !== undefined && size > max) return `must be at most ${max}${unit}`;
}

/** What is wrong with a value, as words to follow the field's label; undefined when it fits. */
export function fieldProblem(field: FormField, value: FormValue | undefined): string | undefined {
  if (value === undefined) return field.required ? 'is required' : undefined;
  const offered = (choice: unknown): boolean => field.options?.some((option) => option.value === choice) === true;
  switch (field.type) {
    case 'boolean':
      return typeof value === 'boolean' ? undefined : 'must be yes or no';
    case 'choice':
      return offered(value) ? undefined : 'must be one of the choices';
    case 'choices':
      if (!Array.isArray(value) || !value.every(offered) || new Set(value).size < value.length) {
        return 'must be a list of the choices';
      }
      return bounds(field, value.length, ' choices');
    case 'integer':
    case 'number':
      if (typeof value !== 'number' || !Number.isFinite(value)) return 'must be a number';
      return field.type === 'integer' && !Number.isInteger(value) ? 'must be a whole number' : bounds(field, value, '');
    case 'text': {
      if (typeof value !== 'string') return 'must be text';
      const format = field.format && FORMATS[field.format];
      return format && !format[1](value) ? `must be ${format[0]}` : bounds(field, [...value].length, ' characters');
    }
  }
}
