import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { playedSession } from '../support/hook-caller.js';
import { ROOT, run, started } from '../support/sandbox.js';

test('the description has the contract’s routes and every route of the API page, whose first examples run', async () => {
  const box = await started();
  const phone = await box.pair();
  const { openapi, paths } = await phone.get('/api/openapi.json');
  expect(openapi).toBe('3.1.0');
  const { schema } = paths['/api/requests/{id}/decision'].post.requestBody.content['application/json'];
  expect(schema.properties.action.enum).toEqual(['allow', 'deny', 'terminal']);
  expect(Object.keys(paths).filter((path) => !path.startsWith('/api/'))).toEqual([]);

  const page = readFileSync(`${ROOT}/docs/api.md`, 'utf8');
  for (const [, method, path] of page.matchAll(/^api (\w+) (\S+)/gm)) {
    expect(paths[`/api/${path.replace(/\$\w+/, '{id}')}`], path).toHaveProperty(method.toLowerCase());
  }
  const hook = playedSession(box).ask('Bash', { command: 'make' });
  const [signIn, answer] = [...page.matchAll(/```sh\n(.*?)```/gs)].map(([, script]) => script);
  const env = { ...box.env, PATH: `${box.data}/bin:${box.env.PATH}`, REQUEST: (await phone.card()).id };
  expect(await run('bash', ['-ec', signIn + answer], { env })).toMatchObject({ code: 0 });
  expect(await hook.decision()).toEqual({ behavior: 'allow' });
});
