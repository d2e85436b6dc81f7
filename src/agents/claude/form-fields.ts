import * as z from 'zod';
import { FormField, FormValue } from '../../protocol/content.ts';
import { fieldProblem } from '../../protocol/form-check.ts';

const Titled = z.array(z.strictObject({ const: z.string(), title: z.string().optional() })).min(1);
const options = {
  enum: z.array(z.string()).min(1).optional(),
  enumNames: z.array(z.string()).optional(),
  oneOf: Titled.optional(),
  anyOf: Titled.optional(),
};
const Choices = z
  .strictObject({ type: z.literal('string').optional(), ...options })
  .refine((schema) => [schema.enum, schema.oneOf, schema.anyOf].filter(Boolean).length === 1);
const bound = z.number().optional();

/** Each is strict: a keyword that is not listed may be a constraint that the phone would not enforce. */
const Text = z.strictObject({
  type: z.literal('string'),
  minLength: bound,
  maxLength: bound,
  format: FormField.shape.format,
});
const Numeric = z.strictObject({ type: z.enum(['number', 'integer']), minimum: bound, maximum: bound });
const Switch = z.strictObject({ type: z.literal('boolean') });
const List = z.strictObject({
  type: z.literal('array'),
  items: Choices,
  minItems: bound,
  maxItems: bound,
  uniqueItems: z.boolean().optional(),
});

const wording = { title: z.string().optional(), description: z.string().optional() };
const Schema = z.strictObject({
  ...wording,
  $schema: z.string().optional(),
  type: z.literal('object').optional(),
  properties: z.record(z.string(), z.looseObject({ ...wording, default: z.unknown().optional() })).default({}),
  required: z.array(z.string()).default([]),
  additionalProperties: z.boolean().optional(),
});

function listOptions(schema: z.infer<typeof Choices>): FormField['options'] {
  return (
    schema.enum?.map((value, index) => ({ value, label: schema.enumNames?.[index] ?? value })) ??
    (schema.oneOf ?? schema.anyOf)?.map((option) => ({ value: option.const, label: option.title ?? option.const }))
  );
}

const Control = z.union([
  Choices.transform((schema) => ({ type: 'choice' as const, options: listOptions(schema) })),
  Text.transform(({ minLength, maxLength, format }) => ({
    type: 'text' as const,
    min: minLength,
    max: maxLength,
    format,
  })),
  Numeric.transform(({ type, minimum, maximum }) => ({ type, min: minimum, max: maximum })),
  Switch,
  List.transform(({ items, minItems, maxItems }) => ({
    type: 'choices' as const,
    options: listOptions(items),
    min: minItems,
    max: maxItems,
  })),
]);

/** The fields of an MCP form, or undefined when they could not enforce all that its schema demands. */
export function formFields(requested: unknown): FormField[] | undefined {
  const schema = Schema.safeParse(requested).data;
  if (!schema?.required.every((name) => Object.hasOwn(schema.properties, name))) return undefined;
  const required = new Set(schema.required);
  const fields: FormField[] = [];
  for (const [name, { title, description, default: preset, ...rules }] of Object.entries(schema.properties)) {
    const control = Control.safeParse(rules).data;
    if (!control) return undefined;
    const field: FormField = { name, label: title || name, description, required: required.has(name), ...control };
    const value = FormValue.safeParse(preset).data;
    fields.push(fieldProblem(field, value) ? field : { ...field, default: value });
  }
  return fields;
}
