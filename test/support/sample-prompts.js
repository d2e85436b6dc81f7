const CART = `import { taxFor } from './tax.js';

export function total(cart) {
  const net = sum(cart.items);
  return net + net * taxFor(cart);
}
`;

const PLAN = `## Keep money in cents

Totals drift because prices are **floats**.

1. Store \`price\` as whole cents
2. Round tax once, in \`total()\`
3. Migrate the saved carts

| Step | Risk |
|---|---|
| Migration | Needs a backup first |
`;

const option = (label, description, preview) => ({ label, description, preview });

/** One everyday prompt of each kind, fired by a `playedSession`. */
export const SAMPLES = {
  command: (session) =>
    session.ask(
      'Bash',
      {
        command: 'rm -rf dist && npm run build && git push --force origin fix-checkout',
        description: 'Rebuild and push the fix',
      },
      {
        permission_suggestions: [
          {
            type: 'addRules',
            rules: [{ toolName: 'Bash', ruleContent: 'npm run build' }],
            behavior: 'allow',
            destination: 'localSettings',
          },
        ],
      },
    ),
  diff: (session, box) =>
    session.ask(
      'Edit',
      {
        file_path: box.write('src/cart.js', CART),
        old_string: '  return net + net * taxFor(cart);',
        new_string: '  const tax = net * taxFor(cart);\n  return net + Math.round(tax);',
      },
      { permission_suggestions: [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }] },
    ),
  plan: (session, _box, plan = PLAN) => session.ask('ExitPlanMode', { plan }, { permission_mode: 'plan' }),
  question: (session, _box, ...more) =>
    session.ask('AskUserQuestion', {
      questions: [
        {
          question: 'Where should tax be rounded?',
          header: 'Rounding',
          multiSelect: false,
          options: [
            option('On the total', 'Matches the payment provider', 'round(net * rate)'),
            option('On each line', 'Matches the printed invoice'),
          ],
        },
        ...more,
      ],
    }),
  form: (session) =>
    session.fire('Elicitation', {
      mcp_server_name: 'cloud',
      mode: 'form',
      message: 'Where should this be deployed?',
      requested_schema: {
        type: 'object',
        properties: {
          region: { type: 'string', title: 'Region', enum: ['eu', 'us'] },
          replicas: { type: 'integer', title: 'Replicas', minimum: 1, maximum: 5 },
        },
        required: ['region'],
      },
    }),
};
