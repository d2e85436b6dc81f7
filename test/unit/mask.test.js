import fc from 'fast-check';
import { expect, test } from 'vitest';
import { maskedLine, maskSecrets } from '../../src/core/mask.ts';

const filler = 'Ab1'.repeat(12);

test.each([
  ['use % now', `sk-ant-api03-${filler}`],
  ['%', `ghp_${filler}`],
  ['id %', `AKIA${'A1'.repeat(8)}`],
  ['%', `eyJ${filler}.${filler}.${filler}`],
  ['https://api.telegram.org/bot%/getMe', `123456789:AA${filler}`],
  ['curl -H "Authorization: Bearer %" u', 'abc123'],
  ['{"authorization":"Basic %"}', 'dTpw'],
  ['psql postgres://me:%@db/app', 'p@ss'],
  ['curl -u me:% u', 'hunter2'],
  ['DB_PASSWORD=% npm start', '"two words"'],
  ['export AWS_SECRET_ACCESS_KEY=%; ls', 'a/b+c'],
  ['{"apiKey": %, "a": 1}', '"x\\"y"'],
  ['/pair?token=%&a=1', 'abc'],
  ['login --password % --verbose', 'hunter2'],
  ['mysql -u me -p% app', 'hunter2'],
  ['a\n%\nb', '-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----'],
])('masks the secret in %j', (around, secret) => {
  expect(maskSecrets(around.replace('%', secret))).toBe(around.replace('%', '[masked]'));
});

test.each([
  `git show ${'9decfcf1'.repeat(5)} -- src/token.ts`,
  'mkdir -p task-runner-with-a-long-name-2 && ssh -p 22 git@example.com',
  'max_tokens=100 TOKEN_FILE=/run/a PWD=/home/me',
  'TOKEN=$(rm -rf x) docker login --password-stdin example.com',
  'curl http://localhost:3000/@me',
  'Add Basic authentication and Bearer tokens',
])('leaves %j alone', (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test('a secret that straddles the cut of a line does not show', () => {
  fc.assert(
    fc.property(fc.nat(130), (length) => {
      expect(maskedLine(`${'x'.repeat(length)} ghp_${filler}`)).not.toContain('Ab1');
    }),
  );
});

test('secrets written in Markdown are masked, and a closing quote opens no value', () => {
  for (const text of ['The password: `hunter2abc`', '**Password:** hunter2abc', '**token**: `hunter2abc`']) {
    expect(maskSecrets(text)).toBe(text.replace('hunter2abc', '[masked]'));
  }
  for (const text of ['grep "token=" .env && rm -r "build"', 'grep -l -- "-----BEGIN PRIVATE KEY-----" * | xargs rm']) {
    expect(maskSecrets(text)).toBe(text);
  }
});
